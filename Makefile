PYTHON ?= python3
CORES ?= 2
BIN := .venv/bin
# Python compiles the few modules that are used, which is a minute less than pip takes for all.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint

# The simulated example, up to results/report.html.
demo: .venv/requirements
	$(BIN)/snakemake --cores $(CORES)

test: .venv/requirements-dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses $(CORES) --dist loadgroup

lint: .venv/requirements-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/requirements .venv/requirements-dev: .venv/%: envs/%.txt envs/requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile --requirement $< --editable .
	touch $@
