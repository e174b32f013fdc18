"""The desktop GUI, in Qt."""
