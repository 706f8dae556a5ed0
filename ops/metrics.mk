.PHONY: benchmark-metrics test-metrics

benchmark-metrics: $(VENV)
	$(BIN)/python ops/benchmarks/metric_commands.py

test-metrics: $(VENV)
	METRIC_SCHEMAS=60 $(BIN)/pytest -s tests/sql/metrics/test_against_python.py
