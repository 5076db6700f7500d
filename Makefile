PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST_OPTIONS := -m pytest -q -n auto --maxprocesses 4 --dist loadfile
PYTEST := $(BIN)/python $(PYTEST_OPTIONS)
READY := $(VENV)/.ready
ACCELERATOR := $(shell find runtime/cxxmirror/_accelerator -name '*.[ch]') runtime/cxxmirror/include/cxxmirror/watch.h
# Asked for by name, a missing accelerator is an error and no reason to fall back.
NATIVE := CXXMIRROR_BACKEND=native
BEHAVIOUR := tests/behaviour tests/golden tests/presets tests/libraries tests/stress tests/typing_ tests/arrays tests/on_demand \
	tests/javacpp
INSTANCES := tests/on_demand/test_naming.py tests/on_demand/test_callables.py tests/on_demand/test_habits.py
NEWEST_PYTHON ?= python3.15
OLDEST_COMPILERS ?= g++-11 clang++-13
# These build two packages, and reach the counts of shared_ptr, exceptions, threads and the collector.
CROSSINGS := $(patsubst %,tests/behaviour/test_%.py,shared_instances smart_pointers callbacks exceptions subclasses \
	conversions iterators fields)
LAYOUTS := $(patsubst %,tests/behaviour/test_%.py,library_layouts plain_bytes other_runtime gil)

.PHONY: setup demo lint test test-all test-clang test-asan test-libcxx test-oldest test-newest golden bench clean

setup: $(READY)

# torch is pinned and goes first: left to choose, pip would fetch a CUDA build of several gigabytes.
$(READY): pyproject.toml $(ACCELERATOR)
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet torch==2.13.0
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@

demo: $(READY)
	$(BIN)/python -m generator build
	$(BIN)/python -m examples.five_classes

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The second run takes the tests that call C++ through the other back end, and reuses the packages of the first.
test: lint
	$(NATIVE) $(BIN)/python -c 'import cxxmirror; cxxmirror.backend'
	$(BIN)/python -m generator build
	$(NATIVE) $(PYTEST) -m 'not slow'
	CXXMIRROR_BACKEND=ctypes $(PYTEST) -m 'not slow' $(BEHAVIOUR) tests/runtime tests/pytorch tests/javacpp

test-all: test
	$(BIN)/python -m generator build libtorch
	$(NATIVE) $(PYTEST) -m slow
	CXXMIRROR_BACKEND=ctypes $(PYTEST) tests/arrays tests/libtorch tests/pytorch/test_torch_inherit.py \
		tests/libraries/test_imgproc.py tests/libraries/test_uses_opencv.py

# For these two, TESTS=... names other tests, such as tests/libraries.
test-clang: $(READY)
	CXX=clang++ $(NATIVE) $(PYTEST) $(or $(TESTS),tests/behaviour tests/arrays $(INSTANCES))

# The next three run a small part of the tests on other tools. TESTS=... names another part.
test-libcxx: $(READY)
	CXX='clang++ -stdlib=libc++' $(NATIVE) $(PYTEST) \
		$(or $(TESTS),$(CROSSINGS) $(LAYOUTS))

test-oldest: $(READY)
	for compiler in $(OLDEST_COMPILERS); do \
		CXX=$$compiler $(NATIVE) $(PYTEST) $(or $(TESTS),$(LAYOUTS) tests/behaviour/test_values.py) || exit; \
	done

# Not an editable install: that would leave a second accelerator in the runtime, and so in every wheel of a binding.
NEWEST := build/newest/bin/python
test-newest:
	test -x $(NEWEST) || $(NEWEST_PYTHON) -m venv build/newest
	$(NEWEST) -m pip install --quiet . hypothesis numpy pytest pytest-xdist
	$(NATIVE) $(NEWEST) $(PYTEST_OPTIONS) $(or $(TESTS),$(CROSSINGS) tests/typing_/test_introspection.py)
	CXXMIRROR_BACKEND=ctypes $(NEWEST) $(PYTEST_OPTIONS) $(or $(TESTS),$(CROSSINGS) tests/typing_/test_introspection.py)

# A copy of the runtime with an instrumented accelerator comes first on the path, so the normal one stays as it is.
# Python itself is not instrumented, so the sanitizer is preloaded, with the C++ runtime that it intercepts.
# Leaks are not looked for: the interpreter has its own, and the tests count destructions instead.
ASAN := CXX=g++ CXXFLAGS='-fsanitize=address -g1' LDFLAGS=-fsanitize=address PYTHONMALLOC=malloc \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 PYTHONPATH='$(CURDIR)/build/asan' \
	LD_PRELOAD="$$(g++ -print-file-name=libasan.so) $$(g++ -print-file-name=libstdc++.so)"
test-asan: $(READY)
	rm -rf build/asan && mkdir -p build/asan && cp -r runtime/cxxmirror build/asan && rm -f build/asan/cxxmirror/*.so
	gcc -shared -fPIC -O1 -g -fsanitize=address -o build/asan/cxxmirror/_native.so $(filter %.c,$(ACCELERATOR)) \
		-I"$$($(BIN)/python -c 'import sysconfig; print(sysconfig.get_path("include"))')"
	$(ASAN) $(BIN)/python -c 'import cxxmirror._native as n; assert "/build/asan/" in n.__file__, n.__file__'
	$(ASAN) $(NATIVE) $(PYTEST) $(or $(TESTS),tests/behaviour tests/arrays tests/stress tests/backends $(INSTANCES))
	$(ASAN) CXXMIRROR_BACKEND=ctypes $(PYTEST) $(or $(TESTS),tests/behaviour tests/arrays)

golden: $(READY)
	CXXMIRROR_REFRESH_GOLDEN=1 $(BIN)/python -m pytest -q tests/golden
	$(BIN)/python -m generator build

bench: $(READY)
	$(BIN)/python -m pip install --quiet --editable '.[dev,bench]'
	$(BIN)/python -m benchmarks.calls
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.eigen_build
	$(BIN)/python -m benchmarks.templates
	$(BIN)/python -m benchmarks.tree_walk
	$(BIN)/python -m benchmarks.watching
	$(BIN)/python -m benchmarks.keeping

clean:
	rm -rf build generated/.cxxmirror
