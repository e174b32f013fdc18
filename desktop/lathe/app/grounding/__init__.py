"""Grounding: retrieving context from the workspace before a turn, and guiding a small model to the right call."""
