# Needs only Python 3.11 or later. Everything is installed into .venv, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
KG := $(BIN)/metalead-kg --store demo.store
# Only its validator is used, which needs neither the Python nor the packages that it asks for.
EVERY_EVAL_EVER := --no-deps --ignore-requires-python every-eval-ever==0.3.0
# The quick tests: those that need no real data, browser, cluster or build.
QUICK := METALEAD_KG_CORPUS=/nonexistent
QUICK_ARGS := -n auto -q -m "not optional and not slow"

.PHONY: demo test test-remote test-newest test-oldest lint docs weights constraints clean

demo: .venv/installed
	$(KG) ingest data/example/results.json --name example --replace
	$(KG) ingest data/example/language-models.json --replace
	$(KG) leaderboard hellaswag --top 3
	$(KG) compare --test MMLU --test HellaSwag --test GSM8K --columns 4
	$(KG) query cross-domain
	@echo "Go on with: $(KG) serve"

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto $(ARGS)

# The tests that use a store, again on each kind of server.
test-remote: .venv/installed-dev
	$(BIN)/python -m pytest -n auto -m "store and not optional" --backend oxigraph
	$(BIN)/python -m pytest -n auto -m "store and not optional" --backend virtuoso

# The quick tests, on the newest and on the oldest versions that pyproject.toml allows.
test-newest: RESOLUTION := highest
test-oldest: RESOLUTION := lowest-direct
test-newest test-oldest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python .venv/$@
	$(BIN)/uv pip compile --quiet --resolution $(RESOLUTION) pyproject.toml -o .venv/$@/versions.txt >/dev/null
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv/$@ \
		--constraint .venv/$@/versions.txt --editable '.[dev]'
	.venv/$@/bin/python -m pip install --quiet $(EVERY_EVAL_EVER)
	$(QUICK) .venv/$@/bin/python -m pytest $(QUICK_ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-dev
	$(BIN)/python -m tests.docs.pages

weights: .venv/installed-dev
	$(BIN)/python -m training $(ARGS)

constraints: .venv/installed-dev
	$(BIN)/uv pip compile --quiet --upgrade --universal --extra dev --no-header --no-annotate \
		pyproject.toml -o constraints.txt

clean:
	rm -rf .venv demo.store dist

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[dev]'
	$(BIN)/python -m pip install --quiet $(EVERY_EVAL_EVER)
	touch $@ .venv/installed
