.PHONY: benchmark-queries test-guard
benchmark-queries: $(VENV)
	$(BIN)/python ops/benchmarks/queries.py $(QUESTIONS)

# With the proof that each attempt works when it is not guarded.
test-guard: $(VENV)
	$(BIN)/pytest -m '' tests/sql/guard
