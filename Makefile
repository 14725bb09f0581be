PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
RUN := $(BIN)/python
READERS := $(CURDIR)/$(VENV)/readers

PUBLISHED := $(addprefix tables/,scores.parquet scores.csv datapackage.json book.html book.pdf lookup.html)
SOURCES := $(wildcard generator/*.py generator/knownscore/*.py generator/knownscore/*/*.py generator/knownscore/*/*/*.py)
LAYOUT := $(filter generator/knownscore/pages/% generator/knownscore/render/%,$(SOURCES)) $(wildcard templates/*.*)

.PHONY: all test lint browser-test wheel-test interop bench simulate pictures pins clean help

all: $(PUBLISHED) ## Generate, verify and publish the files in tables/ (the default)

# publish.py writes each file under another name and renames it, so make must never delete one.
.PRECIOUS: $(PUBLISHED)
$(PUBLISHED):
	$(RUN) generator/publish.py $@

tables/scores.parquet: $(filter-out $(LAYOUT),$(SOURCES)) $(VENV)/has-package
tables/scores.csv: tables/scores.parquet
tables/datapackage.json: tables/scores.parquet tables/scores.csv
tables/book.html tables/book.pdf tables/lookup.html: tables/scores.parquet $(LAYOUT)

$(VENV)/has-package: pyproject.toml constraints.txt
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=...")'
	$(PYTHON) -m venv $(VENV)
	$(RUN) -m pip install --quiet --constraint constraints.txt --editable .
	touch $@

$(VENV)/has-test $(VENV)/has-check $(VENV)/has-interop: $(VENV)/has-%: $(VENV)/has-package
	$(RUN) -m pip install --quiet --constraint constraints.txt --editable '.[$*]'
	touch $@

test: $(VENV)/has-test ## Run the tests
	$(RUN) -m pytest

lint: $(VENV)/has-test $(VENV)/has-check ## Check style, types and the direction of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

browser-test: $(VENV)/has-test $(VENV)/has-check ## Test the pages in Chromium, which must be on the PATH
	$(RUN) -m pytest -m browser

wheel-test: $(VENV)/has-test $(VENV)/has-check ## Install from a wheel and from git, and run outside the checkout
	$(RUN) -m pytest -m installed

# R comes from conda-forge, with Java and Node.js where the machine has none.
$(VENV)/has-readers: $(VENV)/has-package examples/package-lock.json
	@command -v micromamba >/dev/null || { echo "Install micromamba first: it fetches R."; exit 1; }
	micromamba create --yes --quiet --prefix $(READERS) --channel conda-forge r-base r-nanoparquet \
		$(if $(shell command -v java),,openjdk=17) $(if $(shell command -v npm),,nodejs)
	cd examples && PATH="$(READERS)/bin:$$PATH" npm ci --silent
	touch $@

interop: $(VENV)/has-test $(VENV)/has-interop $(VENV)/has-readers ## Run examples/ in each language, and compare bit for bit
	PATH="$(READERS)/bin:$$PATH" $(RUN) -m pytest -m interop

bench: $(VENV)/has-test ## Time each job beside the float code that it replaces
	$(RUN) -m compileall -q generator  # as pip does for every peer
	$(RUN) benchmarks/speed.py

simulate: $(VENV)/has-package ## Measure the intervals, the score's error, the checks and the reader (minutes)
	$(RUN) benchmarks/interval_coverage.py
	$(RUN) benchmarks/score_error.py
	$(RUN) benchmarks/key_checks.py
	$(RUN) tests/clean_classes.py 5000
	$(RUN) tests/awkward_classes.py 5000
	$(RUN) tests/gradebook_classes.py 2000

pictures: $(VENV)/has-test ## Draw the pictures in the manual's first exam again
	$(RUN) docs/pictures/draw.py

pins: ## Pin the newest versions in constraints.txt (needs uv)
	uv pip compile --quiet --upgrade --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate pyproject.toml --output-file constraints.txt

clean: ## Remove the environment and build products, but not the published files
	rm -rf $(VENV) build dist *.egg-info examples/node_modules .*_cache .hypothesis

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1:\2/p' Makefile | awk -F: '{ printf "make %-13s %s\n", $$1, $$2 }'
