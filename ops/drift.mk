.PHONY: benchmark-drift
benchmark-drift: $(VENV)
	$(BIN)/python ops/benchmarks/drift.py
