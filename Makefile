PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint integration bench

demo: .venv/product
	$(BIN)/cds demo

test: .venv/tests
	$(BIN)/pytest

lint: .venv/linters
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Against software that is not ours. Needs Node.js 20 or later.
integration: .venv/linters tests/integration/node/node_modules
	$(BIN)/pytest -m integration

bench: .venv/tests
	$(BIN)/python -m bench.interfaces

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/tests: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[test]'
	touch $@ .venv/product

.venv/linters: .venv/tests
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

tests/integration/node/node_modules: tests/integration/node/package.json
	cd $(@D) && npm install --ignore-scripts --no-audit --no-fund --no-package-lock --loglevel=error
	touch $@
