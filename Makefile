# Each target installs the system packages that it lacks.

GO ?= go
# Build tags: headless builds a program with no window, which needs no X library;
# shareddata adds the tests that read the public test files or run the tools of tools/npm.
TAGS ?=
TESTFLAGS ?=
WINDOW := $(if $(findstring headless,$(TAGS)),,window)

PREFIX ?= /usr/local
DESTDIR ?=
# Go takes the version from git, if this is a clone that git can read.
BUILDVCS := $(shell test -e .git && git rev-parse HEAD >/dev/null 2>&1 && echo true || echo false)
export GO TAGS BUILDVCS

CACHE := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rendercap

# For fuzz: the time for each target, and a pattern for its package or name.
FUZZTIME ?= 1m
FUZZ ?= .
# For swiftshader: the driver's manifest. Debian's chromium has this one.
SWIFTSHADER ?= /usr/lib/chromium/vk_swiftshader_icd.json
# For newer-mesa: where conda-forge's lavapipe and validation layer are kept, and
# what installs them. Remove the folder to get their latest versions.
MESA_DIR ?= $(CACHE)/mesa
MICROMAMBA ?= micromamba

# Where tests look for the packages of tools/npm.
NPM_DIR := $(CACHE)/npm

# For test-windows: the packages whose own tests run under Wine, less the tests that need a Linux program or a symbolic link.
WINDOWS_CORE := $(addprefix ./internal/,assetfs jsonx outfile platform codec/imagefile codec/ktx2 codec/meshopt) \
  ./scene $(addprefix ./scene/,font gltf scenario tilefile) ./adapter ./renderer ./renderer/wire \
  $(addprefix ./capture/,check diff/internal/... layout store) $(addprefix ./cmd/internal/,bench bisect compat importer inspect serve)
NOT_UNDER_WINE := ExportOutsideItsFolder|OtherToolsRead|ReaderRefusesDamage|SnapshotsReadBack|MatchesItsBaselines|BundleReplaysItsScene

LINT_VERSION := v2.15.0
LINT_DIR := $(CACHE)/golangci-lint-$(LINT_VERSION)
GOLANGCI_LINT ?= $(LINT_DIR)/golangci-lint

# The Python that tests tools/python. Debian's is the one that has Debian's numpy.
TEST_PYTHON ?= /usr/bin/python3
# Python's linters, from conda-forge. PYTHON_LINT may name another environment that has them.
PYTHON_LINT_PACKAGES := python=3.12.15 numpy=2.5.4 ruff=0.16.9 mypy=1.20.0
PYTHON_LINT ?= $(CACHE)/python-lint-$(firstword $(shell echo $(PYTHON_LINT_PACKAGES) | cksum))

# For bench: folders or files of glTF models, the names to keep of them (with
# commas between; all if empty), the peers' drivers, and a Python that has pygfx.
MODELS ?=
ONLY ?=
PEERS ?= ../shared/peers
PYTHON ?= python3
ROUNDS ?= 3
FRAMES ?= 100

.PHONY: build demo stage install uninstall dist dist-windows test test-python test-windows npm race swiftshader newer-mesa fuzz bench lint lint-python shaders

build:
	@tools/setup.sh build $(WINDOW)
	$(GO) build -tags '$(TAGS)' -trimpath -buildvcs=$(BUILDVCS) -o bin/rendercap ./cmd/rendercap
	sh cmd/internal/program/layer/build.sh bin/librendercap_layer.so

demo:
	@tools/setup.sh build $(WINDOW) run
	@$(MAKE) --no-print-directory build
	bin/rendercap capture -o out/demo --overwrite

# The files to install, laid out in dist/.
stage:
	@tools/setup.sh build $(WINDOW)
	tools/dist.sh stage

# Under sudo, go is often off the PATH; then it installs what `make stage` built.
install: $(if $(shell command -v $(GO)),stage)
	@$(if $(DESTDIR),,tools/setup.sh run || echo 'see what is missing with: rendercap doctor')
	@tools/dist.sh install '$(DESTDIR)$(PREFIX)'

uninstall:
	tools/dist.sh uninstall '$(DESTDIR)$(PREFIX)'

dist: stage
	@tools/setup.sh dist
	@tools/dist.sh pack

dist-windows:
	@tools/setup.sh build windows
	@tools/dist.sh windows

test: $(if $(findstring shareddata,$(TAGS)),npm)
	@tools/setup.sh build window run shaders test
	$(GO) test -tags '$(TAGS)' -timeout 20m $(TESTFLAGS) ./...
	@$(MAKE) --no-print-directory test-python

# It builds a program of its own, so that `make race` leaves bin/rendercap as it is.
test-python:
	@tools/setup.sh build $(WINDOW) run python
	$(GO) build -tags '$(TAGS)' -buildvcs=false -o bin/test/rendercap ./cmd/rendercap
	PATH='$(CURDIR)/bin/test':"$$PATH" PYTHONPATH='$(CURDIR)/tools/python/src' $(TEST_PYTHON) -m unittest discover -s tools/python/tests

test-windows: dist-windows
	@tools/setup.sh window run shaders wine test
	tools/wine.sh tools/windows.sh $(GO) test -exec wine -timeout 20m -skip '$(NOT_UNDER_WINE)' $(TESTFLAGS) $(WINDOWS_CORE)
	tools/wine.sh $(GO) test -tags wine -count=1 -timeout 20m -run '^TestWine' $(TESTFLAGS) ./cmd/rendercap

npm:
	@command -v npm >/dev/null || tools/setup.sh node
	@cmp -s tools/npm/package-lock.json '$(NPM_DIR)/installed.json' || { \
	  mkdir -p '$(NPM_DIR)' && cp tools/npm/package*.json '$(NPM_DIR)' && cd '$(NPM_DIR)' && \
	  npm ci --ignore-scripts --no-audit --no-fund && cp package-lock.json installed.json; }

# GOFLAGS also reaches the programs that tests build.
race:
	GOFLAGS='$(shell $(GO) env GOFLAGS) -race' $(MAKE) --no-print-directory test TESTFLAGS='-timeout 60m $(TESTFLAGS)'

swiftshader:
	VK_ICD_FILENAMES='$(SWIFTSHADER)' $(MAKE) --no-print-directory test TESTFLAGS='-count=1 -timeout 60m $(TESTFLAGS)'

# The layer's manifest gives no folder, so without the library path the system's layer would load.
newer-mesa: MESA = $(abspath $(MESA_DIR))
newer-mesa: $(MESA_DIR)/lib/libvulkan_lvp.so
	VK_ICD_FILENAMES="$$(echo '$(MESA)'/share/vulkan/icd.d/lvp_icd.*.json)" VK_LAYER_PATH='$(MESA)/share/vulkan/explicit_layer.d' \
	  $(MAKE) --no-print-directory test TESTFLAGS='-exec "env LD_LIBRARY_PATH=$(MESA)/lib" -count=1 -timeout 60m $(TESTFLAGS)'

$(MESA_DIR)/lib/libvulkan_lvp.so:
	$(if $(shell command -v $(MICROMAMBA)),,$(error install micromamba, or name it with MICROMAMBA=FILE))
	$(MICROMAMBA) create --yes --prefix '$(abspath $(MESA_DIR))' --override-channels --channel conda-forge mesa-lavapipe vulkan-validation-layers

fuzz:
	@tools/setup.sh build window run
	@tools/fuzz.sh '$(FUZZTIME)' '$(FUZZ)'

bench:
	$(if $(MODELS),,$(error name a folder of glTF models: make bench MODELS=DIR))
	@tools/setup.sh build $(WINDOW) run bench
	@$(MAKE) --no-print-directory build >&2
	@$(GO) run ./tools/bench -peers '$(PEERS)' -python '$(PYTHON)' -rounds $(ROUNDS) -frames $(FRAMES) -only '$(ONLY)' $(MODELS)

lint: $(GOLANGCI_LINT) lint-python
	@tools/setup.sh build window
	$(GO) vet -tags shareddata,wine ./...
	$(GOLANGCI_LINT) run ./...
	GOOS=windows CGO_ENABLED=0 $(GOLANGCI_LINT) run ./internal/assetfs ./internal/outfile ./internal/platform

lint-python: $(PYTHON_LINT)/bin/mypy
	$(PYTHON_LINT)/bin/ruff check --no-cache
	$(PYTHON_LINT)/bin/ruff format --no-cache --diff --exclude '*.md'
	$(PYTHON_LINT)/bin/mypy --strict --cache-dir '$(CACHE)/mypy' tools/python/src tools/python/bench.py examples

$(PYTHON_LINT)/bin/mypy:
	$(if $(shell command -v $(MICROMAMBA)),,$(error install micromamba, or give PYTHON_LINT=DIR, a virtual environment with $(PYTHON_LINT_PACKAGES)))
	$(MICROMAMBA) create --quiet --yes --prefix '$(abspath $(PYTHON_LINT))' --override-channels --channel conda-forge $(PYTHON_LINT_PACKAGES)

shaders:
	@tools/setup.sh shaders
	$(GO) generate ./shaders

# Installed by version, which keeps its dependencies out of go.mod.
$(LINT_DIR)/golangci-lint:
	GOBIN='$(LINT_DIR)' $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
