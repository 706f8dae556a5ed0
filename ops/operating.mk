.PHONY: test-processes test-backups benchmark-operating benchmark-burst
# Real servers and workers on PostgreSQL, stopped in the middle of their work.
test-processes: $(VENV)
	$(BIN)/pytest -m heavy tests/interfaces/api/test_processes.py

# A home with one of everything, restored on SQLite and moved to PostgreSQL.
test-backups: $(VENV)
	$(BIN)/pytest -m heavy tests/platform/backups/test_everything.py

benchmark-burst: $(VENV)
	$(BIN)/python -m ops.benchmarks.service.burst

benchmark-operating: $(VENV)
	$(BIN)/python -m ops.benchmarks.operating
