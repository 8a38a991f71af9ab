RULEBOOK := bin/rulebook
FORMATS  := md,html,pdf,epub,foundry
TSC      := .ci/node_modules/.bin/tsc
EXTENSION := tools/vscode
LINTER   := .ci/tools/bin/golangci-lint

# What CI needs from conda-forge, and the peers that the benchmark runs beside.
TOOLS := verapdf=1.31.79
EDITOR_TOOLS := nvim=0.12.2
PEERS := typst=0.15.1 pandoc=3.12.1 mdbook=0.5.2 hugo=0.162.1
LINTER_VERSION := v2.16.0

CORPUS   ?= ../shared/corpus/srd52
# The revision whose check the benchmark compares with, and any flags for tools/bench, such as -only growth.
BASELINE ?= 1ee9104
BENCHFLAGS ?=
FUZZTIME ?= 10m

export CGO_ENABLED := 0
export PATH := $(PATH):$(CURDIR)/.ci/tools/ci/bin:$(CURDIR)/.ci/tools/editor/bin:$(CURDIR)/.ci/tools/peers/bin

.PHONY: rulebook docs binary test test-integration race check golden lint tools serve mutate fuzz bench dist clean

rulebook: binary ## Publish every book to out/
	$(RULEBOOK) build --format $(FORMATS)

docs: binary ## Publish the manual to out/docs/
	$(RULEBOOK) build docs --format html

binary: ## Compile bin/rulebook
	go build -o $(RULEBOOK) ./cmd/rulebook

test: ## Run the quick tests, which need only Go and include the comparison with golden/
	go test -short ./...

test-integration: binary $(EXTENSION)/node_modules ## Also run the tests that need browsers, validators or packaging
	go test -timeout 30m ./...
	cd $(EXTENSION) && npm test

race: ## Run the quick tests under the race detector, which needs a C compiler
	CGO_ENABLED=1 go test -race -short ./...

check: binary ## Account for every figure, and lint the books
	$(RULEBOOK) check

golden: binary ## Accept the books as they are now
	$(RULEBOOK) check --update

lint: ## Lint the Go and type-check the JavaScript; make tools comes first
	go vet ./...
	$(LINTER) run ./...
	$(TSC) --project templates/theme
	$(TSC) --project $(EXTENSION)
	$(TSC) --project templates/theme/tsconfig.worker.json
	$(TSC) --noEmit --allowJs --checkJs --strict --target es2022 --lib es2022 \
		internal/template/jsrules/*.js templates/starter/files/js/rules.mjs
	$(TSC) --noEmit --allowJs --checkJs --strict --target es2015 --lib es5 \
		templates/theme/lookup.js internal/write/pdf/form.js internal/write/pdf/form.d.ts

tools: $(LINTER) .ci/tools/ci .ci/tools/editor .ci/tools/peers/bin/hugo .ci/node_modules $(EXTENSION)/node_modules ## Install what the tests and linters need under .ci/

$(LINTER):
	GOBIN=$(CURDIR)/$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINTER_VERSION)

.ci/tools/ci:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge $(TOOLS)

.ci/tools/editor:
	micromamba create --yes --quiet --prefix $(CURDIR)/$@ --channel conda-forge $(EDITOR_TOOLS)

.ci/tools/peers/bin/hugo:
	rm -rf .ci/tools/peers
	micromamba create --yes --quiet --prefix $(CURDIR)/.ci/tools/peers --channel conda-forge $(PEERS)

.ci/node_modules: .ci/package-lock.json
	cd .ci && npm ci --no-audit --no-fund

$(EXTENSION)/node_modules: $(EXTENSION)/package-lock.json
	cd $(EXTENSION) && npm ci --no-audit --no-fund --ignore-scripts

mutate: binary ## Change the rules in small ways, and expect check to notice
	$(RULEBOOK) mutate --min 95

fuzz: ## Run each fuzz target for FUZZTIME
	@set -e; for package in $$(go list ./...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 100x $$package; \
		done; \
	done

bin/rulebook-$(BASELINE):
	set -e; source=$$(mktemp -d); trap 'rm -rf "$$source"' EXIT; \
	git archive $(BASELINE) | tar -x -C "$$source"; go build -C "$$source" -o $(CURDIR)/$@ ./cmd/rulebook

bench: binary bin/rulebook-$(BASELINE) .ci/tools/peers/bin/hugo ## Time CORPUS beside its peers, then the shipped book
	go run ./tools/bench -rulebook $(RULEBOOK) -baseline bin/rulebook-$(BASELINE) $(BENCHFLAGS) $(CORPUS)
	go test -p 1 -run '^$$' -bench 'Custodians$$|SaveToBrowser|Chinese|TenThousandFigures' -benchtime 20x \
		./cmd/rulebook ./internal/app/lsp ./internal/app/serve ./internal/write/pdf ./internal/template/jsrules

serve: binary ## Preview The Custodians while you edit it
	$(RULEBOOK) serve content/custodians

dist: VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
dist: PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
dist: $(EXTENSION)/node_modules ## Write release archives, the VS Code extension and their checksums to dist/
	rm -rf dist
	go run ./tools/dist -version '$(VERSION)' $(PLATFORMS)

clean:
	rm -rf bin dist
	find out -mindepth 1 -maxdepth 1 ! -name .gitignore -exec rm -rf {} +
