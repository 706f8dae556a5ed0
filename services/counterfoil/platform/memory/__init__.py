"""Business memory: what people have settled about a source, so that it is not asked again."""
