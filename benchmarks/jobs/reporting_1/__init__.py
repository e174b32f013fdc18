"""The first reporting set. It is frozen: whoever changes Lathe neither reads it nor runs it until the end."""

FOLDERS = tuple("abcdefgh")
