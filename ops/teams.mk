# Steps side by side. With HOME_FOLDER: the tokens of the analyses stored there, against one shared context.
.PHONY: benchmark-teams
benchmark-teams: $(VENV)
	$(BIN)/python -m ops.benchmarks.teams $(HOME_FOLDER)
