"""Fitting the weights by which Lathe reads a request, from every job that is not kept for reporting."""
