# `make all` needs Rust. The other targets need Python 3.11 or later too, and set up the rest.

CARGO ?= cargo
PYTHON ?= python3
OUTPUT ?= output
PIPELINES ?= $(sort $(wildcard pipelines/*.toml))
export ORACLES ?= ../shared/oracles

RELEASE := $(abspath $(or $(CARGO_TARGET_DIR),target))/release
export ENDLAB := $(RELEASE)/endlab
VENV := .venv
RUN := $(abspath $(VENV))/bin

.PHONY: all build test lint test-oracles check-statistics bench clean

all: build
	"$(ENDLAB)" run $(PIPELINES) --output "$(OUTPUT)" $(if $(THREADS),--threads $(THREADS)) $(if $(GAMES),--games $(GAMES))

build:
	$(CARGO) build --release --locked

test: build $(VENV)/test.installed
	$(CARGO) test --release --locked
	"$(RUN)/pytest" tests

lint: $(VENV)/lint.installed $(VENV)/test.installed
	$(CARGO) fmt --check
	$(CARGO) clippy --release --locked --all-targets -- -D warnings
	"$(RUN)/ruff" check
	"$(RUN)/ruff" format --check
	"$(RUN)/mypy"

# Three and four men, position by position, against the tables in ORACLES.
test-oracles: build $(VENV)/test.installed
	"$(RUN)/pytest" tests/oracles

# All 145 endings, or those in TABLES, against the statistics in ORACLES.
check-statistics:
	$(CARGO) run --release --locked --example check_statistics -- "$(ORACLES)" $(TABLES)

# BENCH picks benchmarks by name, and GAMES names PGN files. SYZYGY_TB names a built syzygy1/tb, and RTBPATH its smaller tables.
bench: build $(VENV)/test.installed
	"$(RUN)/python" -m benchmarks $(BENCH)

clean:
	$(CARGO) clean
	rm -rf $(VENV)

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/%.installed: requirements/%.txt $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@
