# Time the command's start, and the main features through each interface.
.PHONY: benchmark-interfaces
benchmark-interfaces: $(VENV)
	$(BIN)/python -m ops.benchmarks.interfaces
