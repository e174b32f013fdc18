"""Running a plugin in a process of its own. ``source`` is the side that Lathe runs, and ``child`` the other."""
