"""The tool registry: built-in tools, plugins, MCP servers and toolboxes, and the context that a tool is handed."""
