# Every target makes its own environment in .venv, which git ignores.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: site serve check test lint test-versions bench docs

site: .venv/.has-sitegen
	$(BIN)/python -m sitegen build

serve check: .venv/.has-sitegen
	$(BIN)/python -m sitegen $@

test: .venv/.has-test
	$(BIN)/python -m pytest -n auto -rs

lint: .venv/.has-test .venv/.has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports --no-cache

# The suite again, against the same snapshots: make test-versions OLDEST=python3.11 NEWEST=python3.14
OLDEST ?= python3.11
NEWEST ?= python3.14
test-versions: .venv/.has-test
	$(BIN)/uv venv --clear --python $(OLDEST) .venv-oldest
	$(BIN)/uv pip install --python .venv-oldest --resolution lowest-direct --editable '.[test]'
	.venv-oldest/bin/python -m pytest -n auto -rs
	$(BIN)/uv venv --clear --python $(NEWEST) .venv-newest
	$(BIN)/uv pip install --python .venv-newest --editable '.[test]'
	.venv-newest/bin/python -m pytest -n auto -rs

# For some rows only: make bench ROWS="prose dice"
bench: .venv/.has-sitegen
	$(BIN)/python benchmarks/run.py $(ROWS)

docs: .venv/.has-sitegen
	$(BIN)/python tools/write_references.py

.venv/.has-sitegen: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.has-%: .venv/.has-sitegen
	$(BIN)/python -m pip install --quiet --editable '.[$*]'
	touch $@
