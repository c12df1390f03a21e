PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: demo test lint

demo: $(VENV)/.base
	$(BIN)/keyquorum extract examples/articles --top 5
	$(BIN)/keyquorum extract examples/opinions.csv --output $(VENV)/default.jsonl
	$(BIN)/keyquorum extract examples/opinions.csv --method textrank --output $(VENV)/textrank.jsonl
	$(BIN)/keyquorum evaluate examples/opinions.csv $(VENV)/default.jsonl $(VENV)/textrank.jsonl --metric f1@5

test: $(VENV)/.dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
