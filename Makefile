# Each target installs what it needs, given Go. CmdStan goes in the user's cache.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
LINTER  := bin/golangci-lint-v2.15.0
BUILD   := CGO_ENABLED=0 go build -trimpath -ldflags "-X github.com/perch/perch.Version=$(VERSION)"

# The property tests draw their cases from this seed. 0 takes a new one each time.
export RAPID_SEED ?= 1

.PHONY: build setup run test test-race test-long test-slurm fuzz bench reproduce lint dist

build:
	$(BUILD) -o bin/perch ./cmd/perch

# Finds or installs CmdStan, and compiles the default model.
setup: build
	bin/perch doctor

run: build
	bin/perch simulate
	bin/perch run config.yaml

test: setup
	go test -timeout 20m ./...
	go test -tags noasm ./internal/vec ./mh

# The packages that run goroutines, under the race detector, which needs a C compiler.
test-race: setup
	go test -race -short -timeout 20m . ./mh ./model/population ./model/placement ./io/follows ./io/collect ./io/source ./stan \
		./model ./model/latent ./internal/lattice ./internal/progress ./internal/radix
	go test -race -timeout 20m -run TestShortChainsAreExtended ./cmd/perch

# The statistical checks on real and simulated data.
test-long: setup
	go test -tags long -timeout 60m -count 1 -v -run TestLong ./cmd/perch

# Starts a one-node Slurm cluster in a temporary folder, and stops it. Needs root,
# and Debian's slurmctld, slurmd, slurm-client and munge.
test-slurm: setup
	.ci/with-slurm go test -tags slurm -timeout 20m -count 1 -v -run TestSlurm ./cmd/perch

FUZZTIME ?= 1m
fuzz:
	go test ./io/follows -run '^$$' -fuzz FuzzRead -fuzztime $(FUZZTIME) -fuzzminimizetime 1s
	go test ./io/rdata -run '^$$' -fuzz FuzzDecode -fuzztime $(FUZZTIME) -fuzzminimizetime 1s
	go test ./stan -run '^$$' -fuzz FuzzParseTable -fuzztime $(FUZZTIME) -fuzzminimizetime 1s

# About half an hour, and 10 GB of temporary files. ONLY is a pattern of rows.
bench: setup
	go run ./bench -perch bin/perch -data "$(or $(DATA),../shared/data)" -only "$(ONLY)"

# DATA names a folder with local copies of the paper's two files.
reproduce: build
	examples/reproduce.sh bin/perch "$(DATA)"

lint: $(LINTER)
	go vet -tags long,slurm ./...
	$(LINTER) run ./...

$(LINTER):
	GOBIN="$(CURDIR)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(@:bin/golangci-lint-%=%)
	mv bin/golangci-lint $@

# An archive for this platform, or for GOOS and GOARCH.
DIST = perch-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)
dist:
	rm -rf "dist/$(DIST)"
	$(BUILD) -o "dist/$(DIST)/perch" ./cmd/perch
	cp -R README.md CHANGELOG.md config.yaml docs examples "dist/$(DIST)"
	tar -czf "dist/$(DIST).tar.gz" -C dist "$(DIST)"
