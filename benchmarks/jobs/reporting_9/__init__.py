"""The ninth reporting set, with the fourth's size and mix of kinds. It is frozen in the same way."""

FOLDERS = tuple("abcdefgh")
