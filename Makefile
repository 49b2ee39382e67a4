# `make demo` and `make test` need only Python; they set up .venv themselves.
PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: demo test lint notebooks refresh-notebooks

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

notebooks: $(VENV)/installed-notebooks
	$(BIN)/jupyter lab notebooks/1_graph_per_sentence.ipynb --ServerApp.root_dir=.

refresh-notebooks: $(VENV)/installed-tools
	$(BIN)/python notebooks/refresh.py

$(VENV)/installed: setup.py
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/installed-notebooks: $(VENV)/installed
	$(BIN)/pip install --quiet --editable ".[notebooks]"
	touch $@

$(VENV)/installed-tools: $(VENV)/installed
	$(BIN)/pip install --quiet --editable ".[test,lint]"
	touch $@
