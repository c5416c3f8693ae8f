PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint pictures

demo: .venv/product
	@$(BIN)/dreambot demo

test: .venv/dev
	$(BIN)/pytest -q -n auto

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

pictures: .venv/dev
	$(BIN)/python -m benchmarks.pictures

.venv/product: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e .
	@touch $@

.venv/dev: .venv/product
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	@touch $@
