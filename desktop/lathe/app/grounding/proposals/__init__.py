"""Semantic parsing for the smallest models: every call that a request may mean is listed, and a fitted ranker picks.

Such a model garbles the arguments that it writes, but its odds on the request's words are good evidence.
"""
