"""Stands in for PyInstaller's own hook, which would ship the libraries that were compiled for the build machine."""
