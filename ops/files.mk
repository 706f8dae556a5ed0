.PHONY: benchmark-files
benchmark-files: $(VENV)
	$(BIN)/python ops/benchmarks/load_file.py --megabytes 500
