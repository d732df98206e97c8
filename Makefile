TOOLS := .tools
GOLANGCI_LINT := v2.15.0
GOTESTSUM := v1.13.0
# The model server's interpreter, with the development tools on its path.
PYTHON = PYTHONPATH=$(abspath $(TOOLS)/python):$(abspath python):modelserver "$$($(TOOLS)/caravan setup)"

.PHONY: check test test-long test-e2e test-store test-packages test-python test-wheel race lint lint-go lint-python dist simulations faults limits fuzz bench bench-scaling $(TOOLS)/caravan

# The tests look here for helm, docker-compose and minio, after the usual places.
export PATH := $(PATH):$(abspath $(TOOLS)/deploy/bin)

# Tests start many short commands, which need not collect garbage often.
check race test-e2e test-store test-packages test-python: export GOGC = 400

# Two parts run at a time, in an order that keeps about three tests running. More would be slower: when six take turns on two cores, each query takes a third longer.
# torch is slow when its threads have to share cores, so each model gets one.
test: $(TOOLS)/python $(TOOLS)/gotestsum-$(GOTESTSUM)
	rm -f $(TOOLS)/junit-*.xml
	OMP_NUM_THREADS=1 $(MAKE) -j2 --keep-going --assume-old=$(TOOLS)/caravan test-e2e test-python race test-packages test-store; \
		status=$$?; python3 e2e/skipped.py $(TOOLS)/junit-*.xml; exit $$status

test-long:
	LONG=1 $(MAKE) test

# Go's test cache cannot see the sources of the command that e2e builds. The linters run vet.
GO_TEST = $</gotestsum --hide-summary skipped --junitfile $(TOOLS)/junit-$@.xml -- -count=1 -vet=off -p 1 -parallel 2 -timeout 80m
PACKAGES = $(filter-out caravan/e2e,$(shell go list ./...))
CONCURRENT = $(shell go list ./consumers ./producers ./topics ./internal/base/progress ./internal/base/web ./internal/model ./internal/services/... ./internal/present/site)

test-e2e: $(TOOLS)/gotestsum-$(GOTESTSUM)
	$(GO_TEST) ./e2e

test-store: $(TOOLS)/gotestsum-$(GOTESTSUM)
	$(GO_TEST) ./clickhouse

test-packages: $(TOOLS)/gotestsum-$(GOTESTSUM)
	$(GO_TEST) $(filter-out caravan/clickhouse $(CONCURRENT),$(PACKAGES))

race: $(TOOLS)/gotestsum-$(GOTESTSUM)
	$(GO_TEST) -race $(CONCURRENT)

test-python: $(TOOLS)/python
	$(PYTHON) -m pytest -q --junitxml $(TOOLS)/junit-$@.xml modelserver python e2e/oracles $(PYTESTFLAGS)

check:
	go test -short -count=1 -vet=off -p 4 -parallel 2 $(PACKAGES)

lint: lint-python lint-go

lint-go: $(TOOLS)/golangci-lint-$(GOLANGCI_LINT)
	$</golangci-lint run

lint-python: $(TOOLS)/python
	$(TOOLS)/python/bin/ruff check
	$(TOOLS)/python/bin/ruff format --check
	$(PYTHON) -m mypy

VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64

dist:
	rm -rf dist
	set -e; for platform in $(PLATFORMS); do \
		name=caravan-$(VERSION)-$$platform; \
		CGO_ENABLED=0 GOOS=$${platform%-*} GOARCH=$${platform#*-} \
			go build -trimpath -ldflags '-s -X caravan/internal/base/version.release=$(VERSION)' -o dist/$$name/caravan ./cmd/caravan; \
		cp -R README.md CHANGELOG.md LICENSE NOTICE docs examples dist/$$name; \
		tar -C dist -czf dist/$$name.tar.gz $$name; \
		rm -r dist/$$name; \
	done
	python3 -m pip wheel --quiet --no-deps --wheel-dir dist .
	cd dist && shasum -a 256 *.tar.gz *.whl > SHA256SUMS

test-wheel: dist
	e2e/wheel.sh dist/*.whl

simulations:
	go test ./clickhouse -v -count=1 -timeout 1h -run 'TestIntervalsCover|TestFewNull' -studies 1000

faults:
	CI=true LONG=1 go test ./e2e -v -count=1 -timeout 3h -parallel 3 -run 'TestFaults|TestRaces|TestPowerCuts' -faults 240 -races 54 -cuts 6 -seed $(or $(SEED),1)

limits:
	CI=true LONG=1 go test ./e2e -v -count=1 -timeout 2h -run TestFewOpenFiles -full

include e2e/oracles/interop.mk

fuzz:
	@set -e; for file in $$(git grep -l '^func Fuzz' -- '*_test.go'); do \
		for target in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$target$$" -fuzztime $(or $(FUZZTIME),20s); \
		done; \
	done

bench: $(TOOLS)/caravan $(TOOLS)/python $(TOOLS)/hyperscan $(TOOLS)/peers-venv $(TOOLS)/interop $(TOOLS)/released
	RUSTFLAGS=-Ctarget-cpu=native cargo build --quiet --release --manifest-path bench/peers/Cargo.toml --target-dir $(TOOLS)/cargo
	go run ./bench $(BENCHFLAGS)
	$(if $(BENCHFLAGS),,$(MAKE) bench-scaling)

# It takes sixteen of the shards that the rest of the benchmark has written.
bench-scaling:
	CI=true go test ./e2e -v -count=1 -timeout 30m -run TestScaling -scaling '$(abspath $(TOOLS))/bench/en-0{0?,1[0-5]}.json.gz'

$(TOOLS)/caravan:
	go build -o $@ ./cmd/caravan

# The last release, which the benchmark of the views measures against.
$(TOOLS)/released:
	rm -rf $@.part && mkdir -p $@.part
	git archive 5c0f3f2 | tar -x -C $@.part
	go build -C $@.part -o caravan ./cmd/caravan
	mv $@.part $@

$(TOOLS)/python: requirements-dev.txt | $(TOOLS)/caravan
	rm -rf $@ $@.part
	$(PYTHON) -m pip install --quiet --target $@.part -r $<
	mv $@.part $@

$(TOOLS)/golangci-lint-$(GOLANGCI_LINT): | $(TOOLS)/caravan
	GOBIN=$(abspath $@) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(GOLANGCI_LINT)

$(TOOLS)/hyperscan: bench/peers/hyperscan.cc | $(TOOLS)/caravan
	$(CXX) -O2 -o $@ $< -lhs || { echo 'Hyperscan is needed: apt-get install libhyperscan-dev'; exit 1; }

$(TOOLS)/peers-venv: bench/peers/requirements.txt
	python3 -m venv --clear $@
	$@/bin/pip install --quiet -r $< || { rm -rf $@; exit 1; }

$(TOOLS)/gotestsum-$(GOTESTSUM):
	GOBIN=$(abspath $@) go install gotest.tools/gotestsum@$(GOTESTSUM)

$(TOOLS)/deploy:
	micromamba create --quiet --yes --prefix $(abspath $@) --channel conda-forge kubernetes-helm=4.2.0 docker-compose=5.5.1 minio-server=2025.01.20.14.49.07
