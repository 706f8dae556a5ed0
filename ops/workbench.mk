# Time the workbench's largest pages in Chromium.
.PHONY: benchmark-workbench
benchmark-workbench: $(VENV)
	$(BIN)/python -m ops.benchmarks.open_pages
