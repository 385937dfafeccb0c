PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# One thread each, since the test processes share the cores.
pytest = OMP_NUM_THREADS=1 $(1)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

SABAKI := $(if $(shell command -v npm),build/sabaki)

EXAMPLES := tictactoe.py:TicTacToe mancala.py:Mancala othello.py:Othello pig.py:Pig race.py:Race \
	twenty48.py:Twenty48

.PHONY: run test test-slow lint check-install check-lowest check-firefox bench-install

run: .venv/run.installed
	$(BIN)/plywise studio $(addprefix --game examples/,$(EXAMPLES))

test: .venv/dev.installed $(SABAKI)
	$(call pytest,$(BIN))

test-slow: .venv/dev.installed
	OMP_NUM_THREADS=1 $(BIN)/pytest -m slow

lint: .venv/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --yes @biomejs/biome@2.6.12 ci --error-on-warnings

check-install: .venv/dev.installed
	OMP_NUM_THREADS=1 $(BIN)/pytest tests/install/check_install.py

# A second environment, with the lowest version that pyproject.toml allows of each dependency.
check-lowest:
	$(PYTHON) -m venv --clear build/lowest
	$(PYTHON) tests/install/lowest_versions.py > build/lowest/constraints.txt
	build/lowest/bin/python -m pip install --quiet --constraint build/lowest/constraints.txt ".[dev]"
	$(call pytest,build/lowest/bin)

# The pages in the system's own Firefox. Later Playwrights send it a command that it lacks.
check-firefox: .venv/dev.installed
	$(BIN)/python -m pip install --quiet --upgrade --target build/firefox "playwright==1.60.*"
	PYTHONPATH=build/firefox PLYWISE_BROWSER=firefox $(BIN)/pytest tests/studio/test_pages.py \
		tests/studio/test_legibility.py

bench-install: .venv/bench.installed

# Sabaki's GTP client, for a test.
build/sabaki:
	npm install --silent --no-audit --no-fund --prefix $@ @sabaki/gtp@3.0.0

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	touch $@

.venv/%.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable ".[$*]"
	touch $@
