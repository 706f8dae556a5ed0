# The connectors' tests against Spark, Trino and ClickHouse. Spark needs Java 17, and Trino needs micromamba.
ENGINES ?= .venv/engines
ENGINE_TESTS = $(ENGINES)/python/bin/pytest -m heavy tests/connectors/engines

.PHONY: test-engines test-clickhouse test-spark test-trino
test-engines: test-clickhouse test-spark test-trino

test-clickhouse test-spark: test-%: $(ENGINES)/python/installed
	$(ENGINE_TESTS) -k $*

test-trino: $(ENGINES)/python/installed $(ENGINES)/trino/bin/trino-server
	PATH="$(abspath $(ENGINES))/trino/bin:$$PATH" $(ENGINE_TESTS) -k trino

$(ENGINES)/python/installed: | $(VENV)
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --editable ".[dev]" chdb clickhouse-connect "pyspark[connect]" trino
	touch $@

$(ENGINES)/trino/bin/trino-server:
	micromamba create --yes --quiet --prefix $(abspath $(ENGINES))/trino --channel conda-forge trino-server
