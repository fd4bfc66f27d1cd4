PYTHON ?= python3
BIN := .venv/bin
APPIUM := tests/rig/appium
EXAMPLE := examples/sprout
OUTSIDE := tests/rig/browser/outside

.PHONY: example install demo test lint quick

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[fleet,dev]'
	touch $@

demo: install
	$(BIN)/mobiletester demo

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(patsubst %,%/node_modules/.installed,$(APPIUM) $(EXAMPLE) $(OUTSIDE)): %/node_modules/.installed: %/package-lock.json
	cd $* && npm ci --include=dev --no-audit --no-fund
	touch $@

example: $(EXAMPLE)/dist/index.html

$(EXAMPLE)/dist/index.html: $(EXAMPLE)/node_modules/.installed $(EXAMPLE)/app.json $(EXAMPLE)/index.ts $(shell find $(EXAMPLE)/src)
	cd $(EXAMPLE) && CI=1 EXPO_OFFLINE=1 EXPO_NO_TELEMETRY=1 npm run build:web

test: lint example $(OUTSIDE)/node_modules/.installed $(APPIUM)/node_modules/.installed
	$(BIN)/pytest --numprocesses 4

# The tests that start no other program.
quick: install
	$(BIN)/pytest --numprocesses 4 -m 'not slow'
