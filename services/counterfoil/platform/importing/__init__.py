"""Scripts that live in files: bringing them in as artifacts, and keeping the two in step."""
