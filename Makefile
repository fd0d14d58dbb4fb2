PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint bench calibration reports clean

run: $(VENV)/.has-core  ## When to knock and how to swap, with its report in out/knock
	$(BIN)/python -m analysis.quick_start

test: $(VENV)/.has-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.has-lint $(VENV)/.has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(VENV)/.has-cluster build/yardstick  ## Speed and memory, side by side with the C yardstick
	$(BIN)/python -m analysis.benchmark build/yardstick $(SECTIONS)

calibration: $(VENV)/.has-core  ## What advice predicts, beside what the real cards give
	$(BIN)/python -m analysis.calibration

reports: $(VENV)/.has-core  ## The published findings in reports/, with their raw results in out/reports
	$(BIN)/python -m analysis.publish

build/yardstick: analysis/benchmark/yardstick.c
	mkdir -p build
	$(CC) -O3 -march=native $< -o $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "cardsim needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.has-%: pyproject.toml | $(BIN)/python
	@echo "Installing cardsim into $(VENV) ..."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".$(if $(filter core,$*),,[$*])"
	@touch $@

clean:
	rm -rf $(VENV) build dist
