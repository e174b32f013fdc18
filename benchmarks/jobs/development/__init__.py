"""The development set, which Lathe may be changed against.

A folder's module gives its ``LANGUAGE``, its ``FILES`` and its ``JOBS``. A job is its kind (with ``/language`` if that
is not the folder's), what the person says, and the checks.
"""

FOLDERS = ("home", "shop", "uni", "project", "verein", "jiating", "dacha", "piso")
