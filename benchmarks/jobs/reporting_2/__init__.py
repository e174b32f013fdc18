"""The second reporting set, in reserve for when the first has been spent. It is frozen in the same way."""

FOLDERS = tuple("abcdefgh")
