"""Outside toolsets: which there are, who may use them, and which of their tools fit a request."""
