"""What CMake runs, by its path, so that it gets the generator that came with the CMake files."""

import sys
from importlib.util import find_spec
from pathlib import Path

_package = Path(__file__).resolve().parent.parent
_found = find_spec("generator")
if not (_found and _found.origin and Path(_found.origin).resolve().parent == _package):
    sys.path.insert(0, str(_package.parent))

from generator._cmake.step import main  # noqa: E402

sys.exit(main())
