.PHONY: test-web
test-web: $(VENV)
	$(BIN)/pytest -m heavy tests/connectors/browser tests/platform/browsing
