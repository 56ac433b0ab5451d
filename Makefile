# `make all` needs Rust. `make test` needs Python 3.11 or later too, and sets up the rest.

CARGO ?= cargo
PYTHON ?= python3
OUTPUT ?= output
PIPELINES ?= $(sort $(wildcard pipelines/*.toml))

export ENDLAB := $(abspath $(or $(CARGO_TARGET_DIR),target))/release/endlab
VENV := .venv

.PHONY: all build test lint clean

all: build
	"$(ENDLAB)" run $(PIPELINES) --output "$(OUTPUT)" $(if $(THREADS),--threads $(THREADS))

build:
	$(CARGO) build --release --locked

test: build $(VENV)/test.installed
	$(CARGO) test --release --locked
	$(VENV)/bin/pytest tests

lint: $(VENV)/lint.installed
	$(CARGO) fmt --check
	$(CARGO) clippy --release --locked --all-targets -- -D warnings
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check

clean:
	$(CARGO) clean
	rm -rf $(VENV)

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/%.installed: requirements/%.txt $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@
