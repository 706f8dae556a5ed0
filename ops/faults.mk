# The fault trials at full length. `make test` runs a short slice of them.
FAULTS := $(BIN)/python -m ops.benchmarks.faults
KILLS ?= 200
SEED ?= 1

.PHONY: test-faults test-kills test-outages test-restarts
test-faults: test-kills test-outages test-restarts

test-kills: $(VENV)
	$(FAULTS) kills sqlite $(KILLS) $(SEED)
	$(FAULTS) kills postgres $(KILLS) $(SEED)

test-outages: $(VENV)
	$(FAULTS) outages postgres
	$(FAULTS) outages sqlite
	$(FAULTS) provider

test-restarts: $(VENV)
	$(FAULTS) restarts
