.PHONY: benchmark-inspections
benchmark-inspections: $(VENV)
	$(BIN)/python ops/benchmarks/inspections.py
