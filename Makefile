# `make demo` and `make test` need only Python; they set up .venv themselves.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint

demo: $(VENV)/installed
	$(BIN)/dcnet classify --input trees examples/trees.txt
	$(BIN)/dcnet classify examples/reviews.txt
	echo "I saw her duck." | $(BIN)/dcnet parse --format tree

test: $(VENV)/installed-tools
	$(BIN)/pytest -q

lint: $(VENV)/installed-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: setup.py
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-tools: $(VENV)/installed
	$(BIN)/pip install --quiet --editable ".[test,lint]"
	touch $@
