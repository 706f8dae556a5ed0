# Made-up and spoiled requests for every route, against a seeded server on loopback.
SCHEMATHESIS ?= .venv/schemathesis

.PHONY: test-roles fuzz-api
test-roles: $(VENV)
	EVERY_READER=1 $(BIN)/pytest tests/interfaces/api/test_roles.py

fuzz-api: $(SCHEMATHESIS)/installed
	PATH="$$PATH:$(abspath $(SCHEMATHESIS))/bin" $(BIN)/pytest -s -m heavy tests/interfaces/api/test_fuzzed.py

$(SCHEMATHESIS)/installed: | $(VENV)
	$(BIN)/python -m venv $(@D)
	$(@D)/bin/pip install --quiet schemathesis==4.32.5
	touch $@
