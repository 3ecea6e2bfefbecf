PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench results

run: $(VENV)/.core
	$(BIN)/causelink extract examples/depot-review.md

test: $(VENV)/.dev
	$(BIN)/pytest -q

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(if $(FILING),,$(error Name a long text file: make bench FILING=path))
	$(BIN)/python benchmarks/speed.py "$(FILING)"

results: $(VENV)/.dev
	$(BIN)/python benchmarks/accuracy.py small
	$(BIN)/python benchmarks/events.py small
	$(BIN)/python benchmarks/accuracy.py base
	$(BIN)/python benchmarks/events.py base
	$(BIN)/python benchmarks/stance.py
	$(BIN)/python benchmarks/graph.py merge merge-dev
	$(BIN)/python benchmarks/graph.py merge
	$(BIN)/python benchmarks/reliability_plot.py
	$(BIN)/python benchmarks/tables.py

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.core: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet -e .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet -e ".[train,dev]"
	touch $@ $(VENV)/.core
