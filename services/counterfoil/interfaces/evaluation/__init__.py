"""Put a question set to the model, and score what it delivers."""
