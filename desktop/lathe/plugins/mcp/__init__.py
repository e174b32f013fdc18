"""MCP servers as sources of tools. Only ``connection`` and ``oauth`` import the SDK, which is slow to load."""
