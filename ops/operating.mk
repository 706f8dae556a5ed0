.PHONY: test-processes benchmark-operating
# Real servers and workers on PostgreSQL, stopped in the middle of their work.
test-processes: $(VENV)
	$(BIN)/pytest -m heavy tests/interfaces/api/test_processes.py

benchmark-operating: $(VENV)
	$(BIN)/python -m ops.benchmarks.operating
