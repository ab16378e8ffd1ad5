# `make play` and `make test` need only Rust and make: they install what else they lack.

SUITES := $(or $(BEAMSTEP_SUITES),../shared/suites)
CARGO_TEST := cargo test --locked --workspace --exclude beamstep-fuzz
BEAMSTEP := cargo run --quiet --locked --release --

WINDOWS := x86_64-pc-windows-gnu
BUILT := $(abspath $(or $(CARGO_TARGET_DIR),target))
EXTENSION := editors/vscode

BUILD_PACKAGES := build-essential pkg-config libasound2-dev libudev-dev python3-pip
# minifb opens these when it starts.
WINDOW_PACKAGES := libx11-6 libxcursor1 libxkbcommon0
TEST_PACKAGES := pasmo sdcc cppcheck fuse-emulator-utils xvfb xauth xdotool x11-apps x11-xkb-utils
NODE_PACKAGES := $(if $(shell command -v npm),,nodejs npm)
WINDOWS_PACKAGES := gcc-mingw-w64-x86-64-win32
WINE_PACKAGES := wine wine64 openbox xclip
DIST_PACKAGES := python3-venv jq zip unzip
BENCH_PACKAGES := fuse-emulator-sdl mame

# Installs those of the Debian packages $(1) that are missing. Elsewhere it names them.
define need
@if command -v dpkg-query >/dev/null; then \
  missing=$$(for package in $(1); do \
    dpkg-query -W -f='$${db:Status-Status}\n' $$package 2>/dev/null | grep -qx installed || echo $$package; \
  done); \
  if [ -n "$$missing" ]; then \
    echo "Installing:" $$missing; \
    sudo=$$([ "$$(id -u)" = 0 ] || echo sudo); \
    $$sudo apt-get update && \
    $$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends $$missing; \
  fi; \
else \
  echo "This needs your system's equivalents of these Debian packages: $(1)"; \
fi
endef

# Cargo counts the cores for itself, and must not take `-j` for its own limit.
unexport MAKEFLAGS MFLAGS

.PHONY: play test test-programs rust-tests other-checks lint cross wine dist vsix corpus bench firmware corpus-folder

play: firmware
	$(call need,$(WINDOW_PACKAGES))
	$(BEAMSTEP) examples/tiles/tiles.tap

# Each stage leaves a core idle at times, so another job runs beside it.
test:
	$(call need,$(BUILD_PACKAGES) $(WINDOW_PACKAGES) $(TEST_PACKAGES) $(NODE_PACKAGES))
	@$(MAKE) --no-print-directory -j2 test-programs $(EXTENSION)/node_modules
	@$(MAKE) --no-print-directory -j2 rust-tests other-checks

# The tests' own build fetches the firmware, which saves a release build.
test-programs:
	$(CARGO_TEST) --no-run
	$(BUILT)/debug/beamstep roms fetch

rust-tests:
	$(CARGO_TEST)
	@if [ -d "$(SUITES)" ]; then \
	  $(CARGO_TEST) --test suites -- --ignored; \
	else \
	  echo "$(SUITES) is absent, so the public suites stay ignored."; \
	fi

other-checks: lint
	npm --prefix $(EXTENSION) test

lint:
	cargo fmt --all --check
	$(MAKE) -C examples lint
	cargo clippy --quiet --locked --all-targets --all-features -- -D warnings
	cargo clippy --quiet --locked --workspace --all-targets --no-default-features -- -D warnings

cross:
	$(call need,$(BUILD_PACKAGES) shellcheck)
	packaging/check.sh

# Wine's folder has a link to the root, which Cargo would follow if it lay in the package.
wine: export WINEPREFIX := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/beamstep/wine
wine: export WINEDEBUG := -all
wine: export BEAMSTEP_EXE := $(BUILT)/$(WINDOWS)/release/beamstep.exe
wine:
	$(call need,$(BUILD_PACKAGES) $(WINDOW_PACKAGES) $(TEST_PACKAGES) $(WINDOWS_PACKAGES) $(WINE_PACKAGES))
	rustup target add $(WINDOWS)
	cargo build --locked --release --target $(WINDOWS)
	packaging/prepare-wine.sh
	cargo test --locked --test window --no-run
	$(BUILT)/debug/beamstep roms fetch
	cargo test --locked --test window under_wine -- --ignored --test-threads 1

dist:
	$(call need,$(BUILD_PACKAGES) $(WINDOWS_PACKAGES) $(DIST_PACKAGES))
	packaging/dist.sh x86_64-unknown-linux-gnu $(WINDOWS)

vsix: $(EXTENSION)/node_modules
	npm --prefix $(EXTENSION) run package

$(EXTENSION)/node_modules: $(EXTENSION)/package-lock.json
	$(call need,$(NODE_PACKAGES))
	npm --prefix $(EXTENSION) ci --no-audit --no-fund
	@touch $@

corpus: corpus-folder firmware
	cargo test --locked --release --test corpus -- --ignored

bench: corpus-folder firmware
	$(call need,$(BENCH_PACKAGES))
	cargo bench --locked --bench peers --bench features --bench debugger

firmware:
	$(call need,$(BUILD_PACKAGES))
	$(BEAMSTEP) roms fetch

corpus-folder:
	@[ -d "$$BEAMSTEP_CORPUS" ] || { echo "Set BEAMSTEP_CORPUS to the folder of real programs: see docs/accuracy.md."; exit 2; }
