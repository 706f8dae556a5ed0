.PHONY: benchmark-import
benchmark-import: $(VENV)
	$(BIN)/python ops/benchmarks/import_scripts.py --dialect postgres
	$(BIN)/python ops/benchmarks/import_scripts.py --dialect hive
