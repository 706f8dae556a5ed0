.PHONY: benchmark-metrics test-metrics

benchmark-metrics: $(VENV)
	$(BIN)/python ops/benchmarks/metric_commands.py
	$(BIN)/python ops/benchmarks/metric_commands.py 1000

test-metrics: $(VENV)
	METRIC_SCHEMAS=60 $(BIN)/pytest -s tests/sql/metrics/test_against_python.py
