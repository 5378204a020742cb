# Needs only make and a python3. uv supplies the Python that .python-version names.
UV := .uv/bin/uv
BIN := .venv/bin

.PHONY: build test lint docs setup lock

build: setup
	$(BIN)/dbt build

test: lint
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/sqlfluff lint --processes 2 models tests/dbt

docs: setup
	$(BIN)/python -m carebench.reference

setup: .venv/.installed

# A requirements file, because uv.lock would record download addresses.
lock: $(UV)
	$(UV) pip compile --quiet --universal --python-version 3.14 --no-header --no-annotate \
		--group dev --output-file requirements.lock pyproject.toml

.venv/.installed: requirements.lock pyproject.toml .python-version | $(UV)
	$(UV) venv --quiet --allow-existing .venv
	$(UV) pip install --quiet --python .venv --exact --compile-bytecode \
		--requirements requirements.lock --editable .
	touch $@

$(UV):
	python3 -m venv .uv
	.uv/bin/pip install --quiet uv
