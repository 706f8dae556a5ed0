"""Tools of outside services: OpenAPI documents, plug-in manifests and MCP servers."""
