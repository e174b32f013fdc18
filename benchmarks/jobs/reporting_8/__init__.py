"""The eighth reporting set, with the fourth's mix of kinds, written without sight of Lathe. It too is frozen."""

FOLDERS = tuple("abcdefgh")
