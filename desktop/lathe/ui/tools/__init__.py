"""Choosing, inspecting and running tools, and managing where they come from."""
