"""The rig that ``under_wine.py`` builds: Wine, Windows Python and Lathe's packages, all from package registries."""
