"""The third reporting set, in reserve for when the second has been spent. It is frozen in the same way."""

FOLDERS = tuple("abcdefgh")
