# Tokens and time of long conversations and large sources.
.PHONY: benchmark-context
benchmark-context: $(VENV)
	$(BIN)/python -m ops.benchmarks.context $(TOKENIZER)
