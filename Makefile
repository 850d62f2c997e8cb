# Needs only Python 3.11 or later. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
KG := $(BIN)/metalead-kg --store demo.store

.PHONY: demo test test-remote lint docs clean

demo: .venv/installed
	$(KG) ingest data/example/results.json --name example --replace
	$(KG) leaderboard conll 2003 f1 --top 10
	$(KG) query cross-domain
	@echo "Go on with: $(KG) serve"

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto $(ARGS)

# The tests that use a store, again on each kind of server.
test-remote: .venv/installed-dev
	$(BIN)/python -m pytest -n auto -m "store and not optional" --backend oxigraph
	$(BIN)/python -m pytest -n auto -m "store and not optional" --backend virtuoso

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-dev
	$(BIN)/python -m tests.docs.pages

clean:
	rm -rf .venv demo.store dist

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed
