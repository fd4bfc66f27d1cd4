PYTHON ?= python3
BIN := .venv/bin
APPIUM := tests/rig/appium

.PHONY: install demo test lint quick

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	$(BIN)/mobiletester demo

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(APPIUM)/node_modules/.installed: $(APPIUM)/package-lock.json
	cd $(APPIUM) && npm ci --include=dev --no-audit --no-fund
	touch $@

test: lint $(APPIUM)/node_modules/.installed
	$(BIN)/pytest --numprocesses 4

# The tests that start no other program.
quick: install
	$(BIN)/pytest --numprocesses 4 -m 'not slow'
