PYTHON ?= python3
BIN := .venv/bin
VENV := .venv/installed

.PHONY: demo test lint test-postgres test-install constraints

demo: $(VENV)
	$(BIN)/counterfoil demo

test: lint
	$(BIN)/pytest -n 3 --dist worksteal --durations 10

lint: $(VENV)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The service's tests again, with the store on PostgreSQL.
test-postgres: $(VENV)
	TEST_STORE=postgres $(BIN)/pytest -n 2 --dist worksteal tests/platform tests/interfaces

# A built wheel and a git URL, each installed outside the checkout without extras.
test-install: $(VENV)
	$(BIN)/pytest -m heavy tests/test_install.py

constraints:
	rm -rf build/constraints
	$(PYTHON) -m venv build/constraints
	build/constraints/bin/pip install --quiet --editable ".[dev]"
	build/constraints/bin/pip freeze --exclude-editable > ops/constraints.txt

$(VENV): pyproject.toml ops/constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint ops/constraints.txt --editable ".[dev]"
	touch $@

include $(wildcard ops/*.mk)
