# Reruns and translation against Spark, which needs Java 17, and the benchmark beside SQLMesh.
SQLMESH ?= .venv/sqlmesh

.PHONY: test-hive benchmark-examples
test-hive: $(ENGINES)/python/installed
	$(ENGINES)/python/bin/pytest -m heavy tests/sql/translation tests/checks/rerun

benchmark-examples: $(SQLMESH)/bin/sqlmesh
	$(BIN)/python ops/benchmarks/examples_vs_sqlmesh.py --sqlmesh $<

$(SQLMESH)/bin/sqlmesh: | $(VENV)
	$(BIN)/python -m venv $(SQLMESH)
	$(SQLMESH)/bin/pip install --quiet sqlmesh
