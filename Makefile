# Thin wrappers round CMake, which also install missing system packages: see docs/building.md.
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
ARGS ?=
SAMPLE = maps/samples/level.png

MAKEFLAGS += --no-print-directory
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)

.PHONY: build run view bench test lint package clean configure
.NOTPARALLEL:

build: configure
	$(COMPILE)

run: configure
	$(COMPILE) --target gridwave-cli
	$(BUILD)/bin/gridwave $(or $(ARGS),path $(SAMPLE) -o $(BUILD)/path.png)

view: configure
	$(COMPILE) --target gridwave-view
	$(BUILD)/bin/gridwave-view $(ARGS)

bench: configure
	$(COMPILE) --target gridwave-bench
	$(BUILD)/bin/gridwave-bench $(ARGS)

# CTest hides what a passing test prints, so the reasons for skipping come from its log.
test: build
	ctest --test-dir $(BUILD) --output-on-failure --no-tests=error --parallel $(JOBS) $(ARGS)
	@grep '^SKIP' $(BUILD)/Testing/Temporary/LastTest.log | sort -u

lint: configure
	BUILD=$(BUILD) JOBS=$(JOBS) .ci/lint $(ARGS)

package: build
	cd $(BUILD) && cpack

configure:
	@cmake/install-packages $(MAKECMDGOALS)
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)

clean:
	if [ -f $(BUILD)/CMakeCache.txt ]; then cmake --build $(BUILD) --target clean; fi
