"""Model-written jobs that change files, for fitting weights."""

FOLDERS = tuple("abcdefgh")
