"""The sixth reporting set, written without sight of Lathe or of any result. It is frozen like the others."""

FOLDERS = tuple("abcdefgh")
