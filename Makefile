# Thin wrappers round CMake, which also install missing system packages: see docs/building.md.
BUILD ?= build
JOBS ?= $(shell nproc)
CMAKE_FLAGS ?=
ARGS ?=
SAMPLE = maps/samples/level.png

MAKEFLAGS += --no-print-directory
COMPILE = cmake --build $(BUILD) --parallel $(JOBS)
PACKAGE_NVCC = $$(cmake/package-nvcc $(BUILD)/cuda-12 $(CMAKE_FLAGS))

.PHONY: build run view web npm bench test lint package wheel windows windows-dll windows-wheel \
	macos-wheel arm64-wheel godot godot-demo csharp clean configure
.NOTPARALLEL:

build: configure
	$(COMPILE)

run: configure
	$(COMPILE) --target gridwave-cli
	$(BUILD)/bin/gridwave $(or $(ARGS),path $(SAMPLE) -o $(BUILD)/path.png)

view: configure
	$(COMPILE) --target gridwave-view
	$(BUILD)/bin/gridwave-view $(ARGS)

CONFIGURE_WEB = EMSCRIPTEN=$$(cmake/find-emscripten $(BUILD)/emscripten) && export EMSCRIPTEN && \
    cmake -S . -B $(BUILD)/web --toolchain cmake/web.cmake -DGRIDWAVE_TESTS=OFF --no-warn-unused-cli

npm:
	@cmake/install-packages $@
	$(CONFIGURE_WEB) -DGRIDWAVE_PROGRAMS=OFF $(CMAKE_FLAGS)
	JOBS=$(JOBS) bindings/javascript/pack $(BUILD)/web $(BUILD)

web:
	@cmake/install-packages $@
	$(CONFIGURE_WEB) -DGRIDWAVE_PROGRAMS=ON $(CMAKE_FLAGS)
	cmake --build $(BUILD)/web --parallel $(JOBS) --target gridwave-page
	@echo "The page is in $(BUILD)/web/page. To try it: python3 -m http.server -d $(BUILD)/web/page"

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
	cmake -S . -B $(BUILD)/package -DGRIDWAVE_TESTS=OFF $(PACKAGE_NVCC) \
	    $(CMAKE_FLAGS) -DGRIDWAVE_ALL_ARCHITECTURES=ON
	cmake --build $(BUILD)/package --parallel $(JOBS)
	cd $(BUILD)/package && cpack
	cp $(BUILD)/package/gridwave*.deb $(BUILD)/package/gridwave*.tar.gz $(BUILD)

# Cross-builds, with the same kernels as a package. The DLL lands in $(BUILD)/windows/bin.
CONFIGURE_WINDOWS = cmake -S . -B $(BUILD)/windows --toolchain cmake/windows.cmake \
    -DGRIDWAVE_ALL_ARCHITECTURES=ON $(PACKAGE_NVCC) \
    -DCMAKE_PREFIX_PATH=$(abspath $(BUILD)/windows-libraries) --no-warn-unused-cli

windows:
	@cmake/install-packages $@
	cmake/cross-libraries cmake/windows.cmake $(BUILD)/windows-libraries jansson libsdl2
	$(CONFIGURE_WINDOWS) -DGRIDWAVE_PROGRAMS=ON -DGRIDWAVE_TESTS=OFF $(CMAKE_FLAGS)
	cmake --build $(BUILD)/windows --parallel $(JOBS)
	cd $(BUILD)/windows && cpack $(ARGS)
	cp $(BUILD)/windows/gridwave*.zip $(BUILD)

windows-dll:
	@cmake/install-packages $@
	$(CONFIGURE_WINDOWS) -DGRIDWAVE_PROGRAMS=OFF $(CMAKE_FLAGS)
	cmake --build $(BUILD)/windows --parallel $(JOBS) --target gridwave-shared

wheel:
	@cmake/install-packages wheel
	bindings/python/build-wheel $(BUILD) $(PACKAGE_NVCC) $(CMAKE_FLAGS)

windows-wheel: windows-dll
	@cmake/install-packages wheel
	bindings/python/pack-wheel $(BUILD) $(BUILD)/windows/bin/gridwave.dll win_amd64

configure:
	@cmake/install-packages $(MAKECMDGOALS)
	cmake -S . -B $(BUILD) $(CMAKE_FLAGS)

# The Godot add-on and the C# packages hold the library for each of these. Only Godot takes the web's.
PLATFORMS ?= linux windows linux-arm64 macos web
FIND_GODOT = $$(bindings/godot/find-godot $(BUILD)/godot)
RUNTIME_linux = linux-x64=$(BUILD)/bindings-linux/libgridwave.so
RUNTIME_windows = win-x64=$(BUILD)/bindings-windows/bin/gridwave.dll
RUNTIME_linux-arm64 = linux-arm64=$(BUILD)/bindings-linux-arm64/libgridwave.so
RUNTIME_macos = osx=$(BUILD)/bindings-macos/libgridwave.dylib

# $(call build_for,PLATFORM,TARGET,FLAGS)
define build_for
	@cmake/install-packages $(filter-out web,$1)
	JOBS=$(JOBS) bindings/build-for $1 $(BUILD) $2 $3 $(CMAKE_FLAGS)

endef

macos-wheel:
	$(call build_for,macos,gridwave-shared)
	bindings/python/pack-wheel $(BUILD) $(BUILD)/bindings-macos/libgridwave.dylib macosx_11_0_universal2

arm64-wheel:
	$(call build_for,linux-arm64,gridwave-shared)
	bindings/python/pack-wheel $(BUILD) $(BUILD)/bindings-linux-arm64/libgridwave.so \
	    manylinux2014_aarch64.manylinux_2_17_aarch64

godot:
	$(foreach p,$(PLATFORMS),$(call build_for,$p,gridwave-godot,-DGRIDWAVE_GODOT="$(FIND_GODOT)"))
	cp -R $(PLATFORMS:%=$(BUILD)/bindings-%/bindings/godot/addons) $(BUILD)

godot-demo: godot
	"$(FIND_GODOT)" --path "$$(bindings/godot/make-project $(BUILD)/bindings-linux bindings/godot/demo)"

csharp:
	$(foreach p,$(filter-out web,$(PLATFORMS)),$(call build_for,$p,gridwave-shared))
	bindings/csharp/pack "$$(bindings/csharp/find-dotnet $(BUILD)/dotnet)" $(BUILD)/csharp \
	    $(foreach p,$(PLATFORMS),$(RUNTIME_$p))

clean:
	if [ -f $(BUILD)/CMakeCache.txt ]; then cmake --build $(BUILD) --target clean; fi
