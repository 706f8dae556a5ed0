.PHONY: test-toolsets
test-toolsets: $(VENV)
	$(BIN)/pip install -q -e ".[embeddings]"
	$(BIN)/pytest -m heavy tests/platform/toolsets
