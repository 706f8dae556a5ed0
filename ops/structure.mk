# Score the structure level's titled cases against a real engine, on a scratch server:
#   make score-structure DIALECT=postgres ENGINE=postgresql://localhost/scratch
.PHONY: score-structure
score-structure: $(VENV)
	$(BIN)/python -m tests.sql.structure.outcomes $(DIALECT) \
		| $(BIN)/python ops/structure/label.py $(ENGINE) \
		| $(BIN)/python ops/structure/score.py /dev/stdin --show
