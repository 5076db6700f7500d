"""The CMake package. scikit-build-core finds this folder by the entry point `cmake.prefix`."""

from pathlib import Path

FOLDER = Path(__file__).resolve().parent
