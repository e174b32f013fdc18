"""MCP in the window: prompts, resources, elicitation and MCP Apps views."""
