# Five million rows from MariaDB to PostgreSQL, beside dlt and a raw dump piped into COPY.
DLT ?= .venv/dlt
ROWS ?= 5000000

.PHONY: benchmark-sync
benchmark-sync: $(DLT)/bin/dlt
	$(BIN)/python -m ops.benchmarks.sync --rows $(ROWS) --dlt $(DLT)/bin/python

$(DLT)/bin/dlt: | $(VENV)
	$(BIN)/python -m venv $(DLT)
	$(DLT)/bin/pip install --quiet 'dlt[postgres,parquet]' adbc-driver-postgresql connectorx pandas pymysql sqlalchemy
