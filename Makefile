# Needs only make and a python3. uv supplies the Python that .python-version names.
UV := .uv/bin/uv
BIN := .venv/bin
OLD_DUCKDB := .uv/duckdb-1.1/.installed
SPARK := .uv/spark

.PHONY: build test test-spark lint docs setup lock

build: setup
	$(BIN)/dbt build

test: lint $(OLD_DUCKDB)
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# Needs Java 17 or later.
test-spark: $(SPARK)/.installed
	$(SPARK)/bin/pytest tests/spark

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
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

# Tests open the published file with the oldest DuckDB that BI drivers still carry.
$(OLD_DUCKDB): | $(UV)
	$(UV) venv --quiet --allow-existing --no-project --python '>=3.9,<3.14' $(@D)
	$(UV) pip install --quiet --python $(@D) duckdb==1.1.3
	touch $@

$(SPARK)/.installed: requirements.lock pyproject.toml .python-version | $(UV)
	$(UV) venv --quiet --allow-existing $(SPARK)
	$(UV) pip install --quiet --python $(SPARK) --constraints requirements.lock \
		--group dev --editable '.[spark]'
	touch $@

$(UV):
	python3 -m venv .uv
	.uv/bin/pip install --quiet uv
