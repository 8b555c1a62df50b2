PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
BIOME := npx --yes @biomejs/biome@2.6.12

# The shell leaves a ~ after an equals sign alone, and the command expands it. Passing the folder through the
# environment keeps spaces, quotes and dollar signs in its name as they are.
override PHOTOS := $(value PHOTOS)
export PHOTOS

.PHONY: install run test lint fix

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --constraint constraints.txt --editable ".[dev,benchmarks]"
	touch $@

run: $(INSTALLED)
	$(BIN)/memexqa serve $(if $(PHOTOS),"$$PHOTOS",--sample)

test: $(INSTALLED)
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile $(if $(DATABASE),--database $(DATABASE))

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci

fix: $(INSTALLED)
	$(BIN)/ruff check --fix
	$(BIN)/ruff format
	$(BIOME) check --write
