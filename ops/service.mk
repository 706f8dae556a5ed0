# The service's speed, memory and growth. The peer gets an environment of its own, with this package for its checks.
LANGGRAPH ?= .venv/langgraph
SERVICE_BENCHMARK := $(BIN)/python -m ops.benchmarks.service

.PHONY: benchmark-deliveries benchmark-latency benchmark-in-flight benchmark-history benchmark-workers
benchmark-deliveries: $(LANGGRAPH)/installed
	$(SERVICE_BENCHMARK).deliveries $(LANGGRAPH)/bin/python

benchmark-latency: $(VENV)
	$(SERVICE_BENCHMARK).latency

benchmark-in-flight: $(VENV)
	$(SERVICE_BENCHMARK).in_flight

benchmark-history: $(VENV)
	$(SERVICE_BENCHMARK).history

benchmark-workers: $(VENV)
	$(SERVICE_BENCHMARK).workers

$(LANGGRAPH)/installed: | $(VENV)
	$(BIN)/python -m venv $(LANGGRAPH)
	$(LANGGRAPH)/bin/pip install --quiet --editable . "uvicorn[standard]" \
		langgraph==1.3.6 langgraph-checkpoint-sqlite==3.2.0 langchain-openai==1.8.11
	touch $@
