PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PYTEST := $(BIN)/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile
READY := $(VENV)/.ready
BEHAVIOUR := tests/behaviour tests/golden tests/presets tests/libraries tests/stress tests/typing_

.PHONY: setup demo lint test test-all test-clang test-asan golden bench clean

setup: $(READY)

# torch is pinned and goes first: left to choose, pip would fetch a CUDA build of several gigabytes.
$(READY): pyproject.toml $(wildcard runtime/cxxmirror/_accelerator/*.[ch])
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

# The second run takes the tests that call C++ through the other back end.
test: lint
	$(BIN)/python -m generator build
	$(PYTEST) -m 'not slow'
	CXXMIRROR_BACKEND=ctypes $(PYTEST) -m 'not slow' $(BEHAVIOUR) tests/runtime tests/pytorch

test-all: test
	$(BIN)/python -m generator build libtorch
	$(PYTEST) -m slow
	CXXMIRROR_BACKEND=ctypes $(PYTEST) tests/libtorch

test-clang: $(READY)
	CXX=clang++ $(PYTEST) tests/behaviour tests/libraries

# Python itself is not instrumented, so the sanitizer is preloaded, with the C++ runtime that it intercepts.
# Leaks are not looked for: the interpreter has its own, and the tests count destructions instead.
test-asan: $(READY)
	CXX=g++ CXXFLAGS='-fsanitize=address -g' LDFLAGS=-fsanitize=address PYTHONMALLOC=malloc \
	ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1 \
	LD_PRELOAD="$$(g++ -print-file-name=libasan.so) $$(g++ -print-file-name=libstdc++.so)" \
	$(PYTEST) tests/behaviour tests/libraries

golden: $(READY)
	CXXMIRROR_REFRESH_GOLDEN=1 $(BIN)/python -m pytest -q tests/golden
	$(BIN)/python -m generator build

bench: $(READY)
	$(BIN)/python -m pip install --quiet --editable '.[dev,bench]'
	$(BIN)/python -m benchmarks.calls
	$(BIN)/python -m benchmarks.scale
	$(BIN)/python -m benchmarks.tree_walk

clean:
	rm -rf build generated/.cxxmirror
