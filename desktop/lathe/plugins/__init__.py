"""Where tools come from: functions, toolboxes, extensions, llm plugins, MCP and skills."""
