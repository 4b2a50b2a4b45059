# `make help` lists the targets. docs/contributing.md explains them.

VERSION  ?= v0.1.0
TOOLS    ?= $(or $(KASCADE_TOOLS),.tools)
FUZZTIME ?= 30s
PACKAGES ?= ./...

# Every build but the race detector's uses the same flags, so that all share one build cache.
export CGO_ENABLED   := 0
export GOFLAGS       += -trimpath
export KASCADE_TOOLS := $(abspath $(TOOLS))

MODULE  := github.com/kascade/kascade
LDFLAGS := -X $(MODULE)/internal/version.Version=$(VERSION)
# The folders of the modules that hold Go source.
MODULES := . examples e2e e2e/tools/kpt
# -count=1 turns off Go's test cache, which does not notice a change to the programs that these
# tests run. -vet=off saves time, since make lint runs go vet.
E2E_TEST := go test -vet=off -count=1 -p=1 -timeout=40m
# The packages under internal/ that race-light runs.
LIGHT := filewrite krm manifest mutators output shutdown source/git step terminal worker workspace

.DEFAULT_GOAL := help
include hack/tools.mk hack/release.mk

.PHONY: help build demo test race race-light e2e e2e-install lint generate released bench fuzz tools clean

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z0-9-]+:.*## / { printf "  %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build bin/kascade
	go build -ldflags '$(LDFLAGS)' -o bin/ ./cmd/kascade

demo: build ## Show what the functions change in the demo fleet
	@hack/demo.sh

test: build $(HOST_TOOLS) ## Run the tests that need only Go and git, real kpt and kustomize included
	go test -vet=off ./...
	cd examples && PATH="$$KASCADE_TOOLS/bin:$$PATH" $(E2E_TEST) ./...
	cd e2e && $(E2E_TEST) ./compat/... ./hosts/...

# By default the race detector waits a second whenever a process exits, and the tests start
# thousands of processes. atexit_sleep_ms=0 removes that wait.
race: ## Run the root module's tests under the race detector, which needs a C compiler
	CGO_ENABLED=1 GORACE=atexit_sleep_ms=0 go test -vet=off -race -timeout=40m $(PACKAGES)

# The race detector needs its own build of every package. Such a build of Kubernetes' API server and
# Helm would take .ci/run past an hour, so .ci/run uses race-light.
race-light: ## Run the race detector on the concurrent packages that link neither Kubernetes' server nor Helm
	$(MAKE) race PACKAGES='./cmd/kascade-fn ./sdk/... $(addprefix ./internal/,$(LIGHT))'

e2e: build $(HOST_TOOLS) $(CLUSTER_TOOLS) ## Run the tests that need containers, Helm or an API server
	cd e2e && packages=$$(go list ./...) && \
		$(E2E_TEST) -skip '^TestGoInstall$$' $$(echo "$$packages" | grep -Ev '^$(MODULE)/e2e/(compat|hosts|bench)(/|$$)')

e2e-install: ## Install both programs from a Git URL, which compiles all of kascade again
	cd e2e && $(E2E_TEST) -run '^TestGoInstall$$' ./ship

# Each checkout has its own cache for golangci-lint. The cached findings hold absolute paths, and the
# filters for generated files and nolint comments miss a finding whose path is in another checkout.
lint: export GOLANGCI_LINT_CACHE := $(KASCADE_TOOLS)/cache/golangci-lint$(CURDIR)
lint: $(GOLANGCI_LINT) ## Run go vet and golangci-lint on every module
	for module in $(MODULES); do \
		(cd $$module && go vet ./... && "$$KASCADE_TOOLS/bin/golangci-lint" run --allow-serial-runners ./...) || exit; \
	done

generate: ## Rewrite the generated files
	go generate ./...

released: ## Have the released commit write what the compatibility tests expect
	hack/released.sh

bench: build $(HOST_TOOLS) $(YQ) $(KUBECONFORM) ## Time kascade against its peers
	cd e2e && go run ./bench

fuzz: ## Run each fuzz test for FUZZTIME
	hack/fuzz.sh $(FUZZTIME)

tools: $(ALL_TOOLS) ## Install every pinned program into TOOLS

clean: ## Remove what was built; TOOLS stays
	rm -rf bin dist
