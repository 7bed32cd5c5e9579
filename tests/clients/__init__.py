"""The command line, the clients, MCP and the explorer."""
