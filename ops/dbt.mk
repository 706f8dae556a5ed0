# `counterfoil check --dbt` on a project that dbt-core compiles, on DuckDB and on a real PostgreSQL.
DBT ?= .venv/dbt

.PHONY: test-dbt
test-dbt: $(VENV) $(DBT)/installed
	PATH="$(abspath $(DBT))/bin:$$PATH" $(BIN)/pytest -m heavy tests/interfaces/cli/dbt

$(DBT)/installed: ops/dbt.txt | $(VENV)
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@
