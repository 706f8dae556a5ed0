.PHONY: benchmark-eval
benchmark-eval: $(VENV)
	$(BIN)/python ops/benchmarks/gold_answers.py $(QUESTIONS) --sample 500 --parallel 8
