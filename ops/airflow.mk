# The schedulers' contract and Airflow's traps, against a real Airflow on loopback and a real PostgreSQL.
AIRFLOW ?= .venv/airflow

.PHONY: test-airflow demo-airflow
test-airflow: $(VENV) $(AIRFLOW)/installed
	PATH="$(abspath $(AIRFLOW))/bin:$$PATH" $(BIN)/pytest -m "heavy or not heavy" tests/connectors/schedulers

# Only the demo's job, from create to rows.
demo-airflow: $(VENV) $(AIRFLOW)/installed
	PATH="$(abspath $(AIRFLOW))/bin:$$PATH" $(BIN)/pytest -v -m heavy -k demos_job tests/connectors/schedulers

$(AIRFLOW)/installed: ops/airflow.txt | $(VENV)
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@
