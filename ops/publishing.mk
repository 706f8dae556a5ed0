# The 10,000 interleaved steps, and a SIGKILL at each step of each operation.
.PHONY: test-publishing
test-publishing: $(VENV)
	$(BIN)/pytest -m heavy tests/platform/publishing/test_interleaving.py tests/platform/publishing/test_kills.py
