# All 2,000 misbehaving models. `make test` plays an eighth of them.
.PHONY: test-gate
test-gate: $(VENV)
	$(BIN)/pytest -n 2 -m "heavy or not heavy" tests/platform/delivery/test_misbehaving_models.py
