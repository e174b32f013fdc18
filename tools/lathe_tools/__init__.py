"""The built-in tools: one module for each group, written against the same public API as any plugin."""
