PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Where numba has no wheel, pip would try to build it, and fail obscurely for want of LLVM.
PIP_FLAGS := --quiet --disable-pip-version-check --only-binary numba,llvmlite
NO_NUMBA := If pip found no numba: it has no build for some systems, such as Intel Macs. See docs/getting-started.md.

.PHONY: run play test lint bench calibration reports clean

run: $(VENV)/.has-core  ## When to knock, with its charts in out/knock
	$(BIN)/python -m analysis.quick_start

play: $(VENV)/.has-core  ## The app, in your browser. Flags go in FLAGS, as in FLAGS=--lan.
	@$(BIN)/cardsim serve $(FLAGS)

test: $(VENV)/.has-test
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.has-lint $(VENV)/.has-test
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx --yes @biomejs/biome@2.6.12 ci
	npx --yes --package typescript@7.1.2 tsc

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
	@$(BIN)/python -m pip install $(PIP_FLAGS) -e ".$(if $(filter core,$*),,[$*])" || { echo "$(NO_NUMBA)" >&2; exit 1; }
	@touch $@

clean:
	rm -rf $(VENV) build dist
