"""What a tool is. Any feature may offer tools, so this lies beneath them all."""
