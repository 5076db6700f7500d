from pathlib import Path

import pytest

from generator._preset.loading import load
from support import bind_preset

GOLDEN = Path(__file__).parent.parent / "golden"


@pytest.fixture(scope="session")
def golden():
    """The package of a golden case."""
    return lambda case: bind_preset(GOLDEN / case / "preset.toml", f"golden_{case}")


@pytest.fixture
def loaded(tmp_path):
    """Load a preset from the text that follows its format and name."""

    def load_text(text, **files):
        for name, contents in {"sample_toml": f'format = 1\nname = "sample"\n{text}', **files}.items():
            (tmp_path / ".".join(name.rsplit("_", 1))).write_text(contents, encoding="utf-8")
        return load("sample.toml", tmp_path)

    return load_text
