PYTHON ?= python3
BIN := .venv/bin
# Tracing 50,000 games gives each of the 35 line-ups about a hundred or more.
DEMO := run tulpenmania --games 1M --trace 50k

.PHONY: demo explore test lint bench install-check findings docs tuning correction lab

demo: .venv/has-base
	$(BIN)/playtest $(DEMO)

# GAME=mine.py opens another game.
explore: .venv/has-workbench
	$(BIN)/playtest explore $(or $(GAME),tulpenmania) $(ARGS)

test: .venv/has-dev
	@$(BIN)/python -m compileall -q sim strategies  # For the tests' many new processes.
	$(BIN)/pytest -n auto --maxprocesses 4 --dist loadgroup $(if $(GAME),-n0 tests/games --game $(GAME)) $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ARGS)

# Installs a wheel, and then the last commit, outside the checkout, and runs each.
install-check: $(BIN)/python
	bash .ci/install-check $(BIN)/python

lab: .venv/has-notebooks
	$(BIN)/jupyter lab notebooks

# The pages of results/findings. ARGS=birds picks one.
findings: .venv/has-base
	$(BIN)/python -m experiments.findings $(ARGS)

# The tables on the games' pages.
docs: .venv/has-base
	$(BIN)/python docs/fill_tables.py

# The Quacks bot's tuned worths.
tuning: .venv/has-base
	$(BIN)/playtest run quacks-tuning --out results/quacks-tuning
	cp results/quacks-tuning/tuned.csv strategies/quacks/data/tuned.csv

# The correction to Birds' default bot, which the bot learned starts with.
correction: .venv/has-base
	rm -rf results/birds-correction
	$(BIN)/playtest run birds --bot learned:training=16 --games 6 --out results/birds-correction
	cp results/birds-correction/weights/*.npz strategies/birds/learned.npz

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/has-%: pyproject.toml | $(BIN)/python
	@echo "Installing into .venv ..."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(if $(filter-out base,$*),[$*])"
	@touch $@
