# `make demo`, `make test` and `make bench` install the system packages they lack.

GO ?= go
# Build tags: headless builds a program with no window, which needs no X library;
# shareddata adds the tests that read the public test files.
TAGS ?=
TESTFLAGS ?=
WINDOW := $(if $(findstring headless,$(TAGS)),,window)

LINT_VERSION := v2.15.0
LINT_DIR := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rendercap/golangci-lint-$(LINT_VERSION)
LINT ?= $(LINT_DIR)/golangci-lint

# For bench: folders or files of glTF models, the names to keep of them (with
# commas between; all if empty), the peers' drivers, and a Python that has pygfx.
MODELS ?=
ONLY ?=
PEERS ?= ../shared/peers
PYTHON ?= python3
ROUNDS ?= 3
FRAMES ?= 100

.PHONY: build demo test bench lint shaders

build:
	@tools/setup.sh build $(WINDOW)
	$(GO) build -tags '$(TAGS)' -trimpath -o bin/rendercap ./cmd/rendercap

demo:
	@tools/setup.sh build $(WINDOW) run
	@$(MAKE) --no-print-directory build
	bin/rendercap capture -o out --overwrite

test:
	@tools/setup.sh build window run shaders test
	$(GO) test -tags '$(TAGS)' $(TESTFLAGS) ./...

bench:
	$(if $(MODELS),,$(error name a folder of glTF models: make bench MODELS=DIR))
	@tools/setup.sh build $(WINDOW) run bench
	@$(MAKE) --no-print-directory build >&2
	@$(GO) run ./tools/bench -peers '$(PEERS)' -python '$(PYTHON)' -rounds $(ROUNDS) -frames $(FRAMES) -only '$(ONLY)' $(MODELS)

lint: $(LINT)
	@tools/setup.sh build window
	$(GO) vet -tags shareddata ./...
	$(LINT) run ./...

shaders:
	@tools/setup.sh shaders
	$(GO) generate ./shaders

# Installed by version, which keeps its dependencies out of go.mod.
$(LINT_DIR)/golangci-lint:
	GOBIN='$(LINT_DIR)' $(GO) install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)
