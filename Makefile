PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --dist loadfile
# The matrices here are tiny; threads only get in each other's way.
export OMP_NUM_THREADS ?= 1
export OPENBLAS_NUM_THREADS ?= 1
ROBOTS := $(notdir $(patsubst %/robot.yaml,%,$(sort $(wildcard measurements/*/robot.yaml))))
DRAWINGS := $(notdir $(patsubst %/__main__.py,%,$(sort $(wildcard cad/*/__main__.py))))

.PHONY: models test test-slow test-engines check cad cad-check bench pictures constraints

models: .venv/installed  ## Build and validate mjcf/, urdf/ and usd/; ROBOTS=NAME builds one robot
	@$(BIN)/openarm-models build --strict $(addprefix measurements/,$(ROBOTS))

test: .venv/installed  ## The tests
	$(PYTEST) -m "not slow and not engines"

test-slow: .venv/installed  ## Long trials, the installed wheel, the manual's commands
	$(PYTEST) -m "slow and not engines"

test-engines: .venv/engines  ## Other engines, ROS tools and a browser; .ci/run installs the system packages
	$(PYTEST) -m engines

check: .venv/installed  ## Stale generated files, lint, types, import rules
	$(BIN)/openarm-models build --check $(addprefix measurements/,$(ROBOTS))
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

cad: .venv-cad/installed  ## Export each STEP whose drawing changed
	for robot in $(DRAWINGS); do .venv-cad/bin/python -m cad.$$robot || exit; done

cad-check: .venv-cad/installed  ## Fail if a committed STEP is not its drawing's
	for robot in $(DRAWINGS); do .venv-cad/bin/python -m cad.$$robot --check || exit; done

bench: .venv/engines .venv-cad/installed  ## Benchmarks; needs OPENARM_REFERENCE
	$(BIN)/python -m benchmarks.simulation
	$(BIN)/python -m benchmarks.mjx
	$(BIN)/python -m benchmarks.rebuild
	$(BIN)/python -m benchmarks.scaling
	$(BIN)/python -m benchmarks.review_growth
	$(BIN)/python -m benchmarks.compare
	$(BIN)/python -m benchmarks.large_tree
	$(BIN)/python -m benchmarks.surface
	$(BIN)/python -m benchmarks.scenes
	$(BIN)/python -m benchmarks.tensors
	$(BIN)/python -m benchmarks.identify
	$(BIN)/python -m benchmarks.step

pictures: .venv/installed  ## Render docs/images/
	$(BIN)/python docs/pictures.py

constraints: .venv/engines  ## Pin the versions that are installed now
	$(BIN)/pip freeze --exclude-editable > constraints.txt

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed; set PYTHON")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	$(BIN)/python -m compileall -q pipeline validation  # as pip does for all but an editable install
	touch $@

.venv/engines: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev,engines]"
	touch $@

# CadQuery brings a build of Open CASCADE that clashes with the pipeline's, so it lives apart.
.venv-cad/installed: cad/constraints.txt
	$(PYTHON) -m venv .venv-cad
	.venv-cad/bin/pip install --quiet --constraint cad/constraints.txt cadquery
	touch $@
