"""The fourth reporting set, larger than the others and with the third's mix of kinds. It is frozen in the same way."""

FOLDERS = tuple("abcdefgh")
