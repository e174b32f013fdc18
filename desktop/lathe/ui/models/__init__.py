"""Choosing, downloading and managing models."""
