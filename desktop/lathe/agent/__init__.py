"""The tool loop, the gate that every call passes, and the context budget."""
