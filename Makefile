PYTHON ?= python3
RULES ?= settlement
KILLS ?= 200
SEED ?= 0
BIN := .venv/bin

.PHONY: demo run test soak lint bench docs screenshots

demo: .venv/demo.ready
	@$(BIN)/keeper demo --rules $(RULES)

run: .venv/run.ready
	@$(BIN)/keeper run

test: .venv/dev.ready
	$(BIN)/pytest -q -n auto --maxprocesses 4

soak: .venv/dev.ready
	@$(BIN)/python -m tests.wire.soak $(KILLS) $(SEED)

lint: .venv/dev.ready
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/bench.ready
	@$(BIN)/python -m benchmarks $(ARGS)

docs: .venv/run.ready
	$(BIN)/python docs/generate.py

screenshots: .venv/dev.ready
	$(BIN)/python -m tests.screenshots

$(BIN)/python:
	$(PYTHON) -m venv .venv

# Each target installs only what it needs: `make run` leaves out the demo's large extra.
.venv/%.ready: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e '.$(if $(filter run,$*),,[$*])'
	@touch $@
