# Time the workbench's largest pages in Chromium.
.PHONY: bench-workbench
bench-workbench: $(VENV)
	$(BIN)/python -m ops.benchmarks.open_pages
