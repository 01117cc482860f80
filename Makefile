SHELL := bash
.SHELLFLAGS := -euo pipefail -c
.DEFAULT_GOAL := help

TOOLS := $(CURDIR)/.cache/tools/bin
IMAGE ?= localhost/assay:dev
VERSION ?= 0.0.0-dev

# Each set of build flags compiles every dependency afresh, so all targets share one.
# With Go's own resolver and user lookup, only tree-sitter needs cgo, and the manager,
# which does not import it, links statically by itself.
ifeq ($(shell go env GOOS),linux)
TAGS ?= netgo,osusergo
endif
SUITE_TAGS := $(TAGS),e2e,model
export GOFLAGS := $(shell go env GOFLAGS) -tags=$(TAGS)
export PATH := $(TOOLS):$(PATH)
# Cached results hold paths, so a cache shared with another checkout defeats the exclusions by path.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint

.PHONY: help
help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / {printf "  %-14s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

.PHONY: generate
generate: ## Derive deep copies, CRDs, roles and the reference from the Go sources, and the chart's files from config/.
	hack/tools.sh controller-gen
	hack/generate.sh

.PHONY: verify
verify: ## Check that generated files and go.mod are current, and that the chart and config/ render.
	hack/tools.sh controller-gen helm envtest
	hack/verify.sh

.PHONY: lint
lint: ## Run golangci-lint and go vet, on every suite too.
	hack/tools.sh golangci-lint
	$(TOOLS)/golangci-lint run --build-tags=$(SUITE_TAGS) ./...
	go vet -tags=$(SUITE_TAGS) ./...

.PHONY: lint-scripts
lint-scripts: ## Lint the shell, JavaScript and Python sources, and check the JavaScript's types.
	hack/tools.sh shellcheck deno ruff
	$(TOOLS)/shellcheck .ci/run hack/*.sh test/model/*.sh
	$(TOOLS)/deno lint internal/web/assets/page.js
	$(TOOLS)/deno check --no-lock internal/web/assets/page.js
	$(TOOLS)/ruff check --no-cache --select=E4,E9,F,ANN test/model

.PHONY: test
test: ## Run the unit and envtest suites.
	hack/tools.sh envtest gitea
	KUBEBUILDER_ASSETS=$(TOOLS) go test -vet=off -timeout=20m ./...

.PHONY: build
build: ## Build bin/assay and bin/fakemodel.
	go build -o bin/ ./cmd/assay ./test/fakemodel/cmd/fakemodel

.PHONY: rootfs
rootfs:
	hack/rootfs.sh dist/rootfs

.PHONY: image
image: rootfs ## Build dist/assay-image.tar, without Docker.
	hack/image.sh dist/rootfs $(IMAGE) /usr/local/bin/assay dist/assay-image.tar

.PHONY: dist
dist: ## Write this platform's archive, the chart, one manifest and their checksums to dist. Takes VERSION and IMAGE.
	hack/tools.sh helm
	hack/dist.sh $(VERSION) $(IMAGE)

.PHONY: e2e
e2e: build image ## Run the end-to-end suite on a real cluster. ARGS go to the test binary.
	IMAGE=$(IMAGE) hack/e2e.sh -tags=$(SUITE_TAGS) $(ARGS)

.PHONY: demo
demo: build image ## Review a sample change on a real cluster, and leave it up.
	go build -o bin/ ./test/demo
	hack/tools.sh helm gitea
	hack/cluster.sh down
	hack/cluster.sh up
	hack/cluster.sh load dist/assay-image.tar
	IMAGE=$(IMAGE) hack/cluster.sh exec bin/demo

.PHONY: test-model
test-model: build ## Review a change with a real local model. Slow, and not part of CI.
	hack/tools.sh llama.cpp
	go test -tags=$(SUITE_TAGS) -count=1 -timeout=2h -v ./test/model/...

.PHONY: bench
bench: build ## Time assay beside its peers. ARGS name them and the changes; see docs/performance.md.
	go run ./test/bench $(ARGS)

.PHONY: bench-corpus
bench-corpus: ## Measure coverage, false alarms and prompt size on the repositories in CORPUS.
	go run ./test/corpus $(or $(CORPUS),$(error set CORPUS to a folder of git repositories))
