"""The folders of data that travel with the generator, and the runtime's."""

from pathlib import Path

from cxxmirror import _abi

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds them inside this package; a checkout, beside it.
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

PRESETS = _ROOT / "presets"
CONVERSIONS = PRESETS / "conversions"
TEMPLATES = _ROOT / "templates"
RUNTIME = Path(_abi.__file__).parent
