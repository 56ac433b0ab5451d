# `make all`, `deep` and `discover` need Rust, and one study of `deep` needs three engines. The other targets need
# Python 3.11 or later too, and `lint` needs Node.js 18 or later. They set up the rest.

CARGO ?= cargo
PYTHON ?= python3
OUTPUT ?= output
DEEP_OUTPUT ?= output-deep
DIST ?= dist
PIPELINES ?= $(sort $(wildcard pipelines/*.toml))
export ORACLES ?= ../shared/oracles
# SAMPLE=1 makes the longest checks take a seeded sample of their cases.
export SAMPLE ?=

RELEASE := $(abspath $(or $(CARGO_TARGET_DIR),target))/release
export ENDLAB := $(RELEASE)/endlab
VENV := .venv
RUN := $(abspath $(VENV))/bin
# Only endlab's own crates are built again for this: Cargo.toml pins the setting for the others.
CARGO_TEST := $(CARGO) test --release --locked --config profile.release.overflow-checks=true
needs = $(patsubst %,$(VENV)/%.installed,$(1))

.PHONY: all build deep discover player package lab notebooks cluster dist venv clean lint check-statistics check-six-men check-prover bench fuzz
.PHONY: engines pawn-positions mistake-positions mistake-intervals
.PHONY: test test-all test-rust test-python test-package test-oracles test-browser test-notebooks test-cluster test-release test-arm
# The targets share one binary, and each may use every core.
.NOTPARALLEL:

all: build
	"$(ENDLAB)" run $(PIPELINES) --output "$(OUTPUT)" $(if $(THREADS),--threads $(THREADS)) $(if $(GAMES),--games $(GAMES))

build:
	$(CARGO) build --release --locked

# The studies that take hours, or need engines. DEEP picks some by name. `endlab` first says how much memory and disk they need.
DEEP ?= $(sort $(basename $(notdir $(wildcard pipelines/deep/*.toml))))
STOCKFISH ?= /usr/games/stockfish
ETHEREAL ?= /usr/games/ethereal-chess
TOGA ?= /usr/games/toga2
NEEDS_ENGINES = $(filter masters-and-engines,$(DEEP))
deep: $(if $(NEEDS_ENGINES),engines) build
	"$(ENDLAB)" run $(DEEP:%=pipelines/deep/%.toml) --output "$(DEEP_OUTPUT)" $(if $(THREADS),--threads $(THREADS)) \
	  $(if $(NEEDS_ENGINES),--engine stockfish="$(STOCKFISH)" --engine ethereal="$(ETHEREAL)" --engine toga="$(TOGA)")

engines:
	@for engine in "$(STOCKFISH)" "$(ETHEREAL)" "$(TOGA)"; do command -v "$$engine" > /dev/null || { \
	  echo "There is no engine at $$engine. On Debian: apt install stockfish ethereal-chess toga2" >&2; \
	  echo "Or give the paths as STOCKFISH, ETHEREAL and TOGA, or pick other studies, as with DEEP=two-pawns." >&2; \
	  exit 2; }; done

# Rewrites the positions that the studies of mistakes read: the moves of the PGN files in GAMES, and a sample of wins.
mistake-positions: build
	"$(ENDLAB)" label $(or $(GAMES),$(error name the games with GAMES=…)) --max-men 5 --max-pawns 0 \
	  | $(PYTHON) pipelines/make_master_moves.py
	rm -f "$(RELEASE)/won.csv"
	"$(ENDLAB)" find 4-men --where "outcome = CASE WHEN white_to_move THEN 'white_wins' ELSE 'black_wins' END" \
	  --sample 200 --seed 1 --output "$(RELEASE)/won.csv"
	cut -d , -f 2 "$(RELEASE)/won.csv" | cut -d ' ' -f 1,2 > pipelines/deep/won-positions.csv

# Prints the thresholds and the intervals that those studies give in words, from the datasets in OUTPUT.
mistake-intervals: build $(call needs,test)
	"$(RUN)/python" pipelines/mistake_intervals.py "$(OUTPUT)"

# Minutes of search, so `make all` only scores and proves what this has put in the pipelines. RULES picks rules and
# strategies by name.
discover: build
	"$(ENDLAB)" rediscover $(PIPELINES) $(wildcard pipelines/deep/*.toml) --update $(if $(RULES),--rule $(RULES))

# Fits the model of human error, which `trap` and `difficulty` use, to the PGN files in GAMES.
FITTED_ODDS := crates/2-games/chess/src/probe/fitted_odds.rs
player: build
	$(if $(GAMES),,$(error GAMES must name some PGN files))
	"$(ENDLAB)" label $(GAMES) --max-men 5 --max-pawns 0 --by fen,move > "$(RELEASE)/moves.csv"
	$(CARGO) run --release --locked --example fit_player < "$(RELEASE)/moves.csv" > "$(RELEASE)/odds.rs"
	rustfmt < "$(RELEASE)/odds.rs" > $(FITTED_ODDS)

# Rewrites the positions that the study of pawn endings reads, from the PGN files in GAMES.
pawn-positions: build
	"$(ENDLAB)" label $(or $(GAMES),$(error name the games with GAMES=…)) --max-men 2 --max-pawns 16 \
	  --by file,game,ply,result,fen | $(PYTHON) pipelines/make_pawn_positions.py

# Builds the Python package in place, and installs it in the virtual environment.
package: $(call needs,package)
	VIRTUAL_ENV="$(abspath $(VENV))" "$(RUN)/maturin" develop --release --quiet

lab: package $(call needs,notebooks)
	"$(RUN)/marimo" run notebooks/lab.py --host 127.0.0.1 $(FLAGS)

notebooks: all package $(call needs,notebooks)
	OUTPUT="$(abspath $(OUTPUT))" "$(RUN)/marimo" edit notebooks

# Exports TABLE to EXPORTS on local workers, or on the cluster at SCHEDULER. FLAGS go to the driver and to `endlab export`.
TABLE ?= KBPvK
EXPORTS ?= exports
cluster: build package $(call needs,cluster)
	"$(RUN)/python" -m endlab.cluster "$(TABLE)" --output "$(EXPORTS)" $(if $(SCHEDULER),--scheduler "$(SCHEDULER)") $(FLAGS)

# On Linux, the command and the package are linked again, for glibc 2.28.
IS_LINUX = $(filter Linux,$(shell uname -s))
DIST_LINKER = $(if $(IS_LINUX),-C linker="$(CURDIR)/packaging/old-glibc-cc")
dist: export PATH := $(RUN):$(PATH)
dist: ARCHIVE = endlab-$(lastword $(shell "$(ENDLAB)" --version))-$(shell rustc --print host-tuple)
dist: build $(call needs,dist)
	rm -rf "$(RELEASE)/archive"
	$(CARGO) rustc --release --locked --package endlab-cli --bin endlab -- $(DIST_LINKER)
	mkdir -p "$(RELEASE)/archive/$(ARCHIVE)/completions" "$(DIST)"
	cp -R "$(RELEASE)/endlab" LICENSE README.md CHANGELOG.md docs pipelines "$(RELEASE)/archive/$(ARCHIVE)"
	for shell in bash zsh fish; do "$(ENDLAB)" completions $$shell > "$(RELEASE)/archive/$(ARCHIVE)/completions/endlab.$$shell" || exit; done
	tar -czf "$(DIST)/$(ARCHIVE).tar.gz" -C "$(RELEASE)/archive" "$(ARCHIVE)"
	"$(RUN)/maturin" build --release --interpreter "$(RUN)/python" --out "$(DIST)" \
	  $(if $(IS_LINUX),--compatibility manylinux_2_28) -- $(DIST_LINKER)

test: SAMPLE = 1
test: test-rust test-python test-package

test-all: lint test-rust test-arm test-python test-package test-browser test-notebooks test-cluster test-oracles test-release check-statistics check-prover fuzz

test-rust:
	$(CARGO_TEST)

# The NEON code under emulation. It needs Debian's qemu-user and gcc-aarch64-linux-gnu, and a Rust for ARM: with rustup,
# `rustup target add aarch64-unknown-linux-gnu`. ARM_RUST names the folder of programs of another Rust.
test-arm: export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER = aarch64-linux-gnu-gcc
test-arm: export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER = qemu-aarch64 -L /usr/aarch64-linux-gnu
test-arm: ARM_TEST = PATH="$(if $(ARM_RUST),$(ARM_RUST):)$$PATH" cargo test --release --locked --ignore-rust-version \
  --target aarch64-unknown-linux-gnu --target-dir "$(RELEASE)/../arm"
test-arm:
	$(ARM_TEST) --package endlab-simd --lib
	$(if $(SAMPLE),,$(ARM_TEST) --package endlab-solver --lib --test solver -- --skip two_plies)

test-python: build $(call needs,test)
	"$(RUN)/pytest" tests

lint: node_modules/.installed $(call needs,lint test package notebooks cluster)
	$(CARGO) fmt --all --check
	$(CARGO) clippy --release --locked --workspace --all-targets -- -D warnings
	"$(RUN)/ruff" check
	"$(RUN)/ruff" format --check
	"$(RUN)/mypy"
	node_modules/.bin/eslint crates/5-studies/report/src/site notebooks/board
	node_modules/.bin/tsc --project jsconfig.json

# Each runs a folder of tests/. The oracles are in ORACLES, and the browser is the `chromium` on PATH.
test-browser: $(call needs,browser)
test-package: package $(call needs,lint)
test-notebooks: package $(call needs,notebooks browser)
test-cluster: package $(call needs,cluster)
test-package test-oracles test-browser test-notebooks test-cluster test-release: build $(call needs,test)
	"$(RUN)/pytest" tests/$(@:test-%=%)

# All 145 endings, or those in TABLES, against the statistics in ORACLES. METRIC picks `dtz` or `dtm`.
SAMPLED_ENDINGS := KQvKR KPvKP KRBvKR KBBvKN KNNvKP KPPvKP KPPPvK KRRvKRR
CHECK_STATISTICS := $(CARGO) run --release --locked --example check_statistics -- "$(ORACLES)" $(METRIC)
check-statistics:
	$(CHECK_STATISTICS) $(or $(TABLES),$(if $(SAMPLE),$(SAMPLED_ENDINGS)))

check-six-men:
	$(CHECK_STATISTICS) KRBvKRN KRNvKNN KNNNNvK KQRvKQR KRRvKRB KRRvKRR KRRRvKR KRRPvKR KRPvKRB KRPPvKR KRPvKRP KQRvKRR

# The prover against the tables of five and six men. `make test` has those of up to four.
check-prover:
	$(CARGO_TEST) --test tables -- --ignored --nocapture --test-threads 1

# BENCH picks benchmarks by name, and GAMES names PGN files. SYZYGY_TB names a built syzygy1/tb, and RTBPATH its smaller tables.
# BASELINE names another endlab binary: then, unless BENCH says otherwise, only the two are compared. ONLY picks commands.
bench: build package $(call needs,test)
	$(CARGO) build --release --locked --example read_syzygy
	READ_SYZYGY="$(RELEASE)/examples/read_syzygy" "$(RUN)/python" -m benchmarks $(or $(BENCH),$(if $(BASELINE),commands))

CASES ?= 60000
SEED ?= 2
fuzz:
	PROPTEST_CASES=$(CASES) PROPTEST_RNG_SEED=$(SEED) $(CARGO_TEST) --test parsers

venv: $(call needs,test lint package dist browser notebooks cluster)

clean:
	$(CARGO) clean
	rm -rf $(VENV) node_modules python/endlab/*.so

$(VENV)/bin/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/%.installed: requirements/%.txt requirements/data.txt $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@

node_modules/.installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	touch $@
