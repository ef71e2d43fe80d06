# Thin wrappers round CMake, which also install missing system packages: see docs/building.md.
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
ARGS ?=
SAMPLE = maps/samples/level.png

MAKEFLAGS += --no-print-directory
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)

.PHONY: build run view bench test lint package clean configure
.PHONY: godot godot-demo csharp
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

# A package has kernels for every card, so it has a build of its own.
package:
	@cmake/install-packages package
	cmake -S . -B $(BUILD)/package -DGRIDWAVE_TESTS=OFF $$(cmake/package-nvcc $(BUILD)/cuda-12) \
	    $(CMAKE_FLAGS) -DGRIDWAVE_ALL_ARCHITECTURES=ON
	cmake --build $(BUILD)/package --parallel $(JOBS)
	cd $(BUILD)/package && cpack
	cp $(BUILD)/package/gridwave*.deb $(BUILD)/package/gridwave*.tar.gz $(BUILD)

configure:
	@cmake/install-packages $(MAKECMDGOALS)
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)

# The Godot add-on and the C# packages hold the library for each of these, with a package's kernels.
PLATFORMS ?= linux windows
FIND_GODOT = $$(bindings/godot/find-godot $(BUILD)/godot)
LIBRARY_linux = libgridwave.so
LIBRARY_windows = bin/gridwave.dll
TOOLCHAIN_windows = --toolchain cmake/windows.cmake

# $(call build_for,PLATFORM,TARGET,FLAGS)
define build_for
	@cmake/install-packages $(if $(TOOLCHAIN_$1),$1)
	cmake -S . -B $(BUILD)/bindings-$1 $(TOOLCHAIN_$1) -DGRIDWAVE_PROGRAMS=OFF --no-warn-unused-cli \
	    -DGRIDWAVE_ALL_ARCHITECTURES=ON $$(cmake/package-nvcc $(BUILD)/cuda-12) $3 $(CMAKE_FLAGS)
	cmake --build $(BUILD)/bindings-$1 --parallel $(JOBS) --target $2

endef

godot:
	$(foreach p,$(PLATFORMS),$(call build_for,$p,gridwave-godot,-DGRIDWAVE_GODOT="$(FIND_GODOT)"))
	cp -R $(PLATFORMS:%=$(BUILD)/bindings-%/bindings/godot/addons) $(BUILD)

godot-demo: godot
	"$(FIND_GODOT)" --path "$$(bindings/godot/make-project $(BUILD)/bindings-linux bindings/godot/demo)"

csharp:
	$(foreach p,$(PLATFORMS),$(call build_for,$p,gridwave-shared))
	bindings/csharp/pack "$$(bindings/csharp/find-dotnet $(BUILD)/dotnet)" $(BUILD)/csharp \
	    $(foreach p,$(PLATFORMS),$(BUILD)/bindings-$p/$(LIBRARY_$p))

clean:
	if [ -f $(BUILD)/CMakeCache.txt ]; then cmake --build $(BUILD) --target clean; fi
