"""The folders of data that travel with the generator."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel holds them inside this package; a checkout, beside it.
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

PRESETS = _ROOT / "presets"
TEMPLATES = _ROOT / "templates"
