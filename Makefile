PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
# One thread each, since the test processes share the cores.
pytest = OMP_NUM_THREADS=1 $(1)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

.PHONY: run test lint check-install check-lowest bench-install

run: .venv/run.installed
	$(BIN)/plywise studio

test: .venv/dev.installed
	$(call pytest,$(BIN))

lint: .venv/dev.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install: .venv/dev.installed
	OMP_NUM_THREADS=1 $(BIN)/pytest tests/install/check_install.py

# A second environment, with the lowest version that pyproject.toml allows of each dependency.
check-lowest:
	$(PYTHON) -m venv --clear build/lowest
	$(PYTHON) tests/install/lowest_versions.py > build/lowest/constraints.txt
	build/lowest/bin/python -m pip install --quiet --constraint build/lowest/constraints.txt ".[dev]"
	$(call pytest,build/lowest/bin)

bench-install: .venv/bench.installed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable .
	touch $@

.venv/%.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(PIP) --editable ".[$*]"
	touch $@
