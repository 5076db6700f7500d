"""The checked-in text of generated/pytorch is what the preset generates."""

import importlib.metadata
import re
import sys

import pytest

from support import ROOT, build

CHECKED_IN = ROOT / "generated" / "pytorch"
PINNED = "2.13.0"


def texts(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix not in (".so", ".pyc", ".zip"))
    return {path.relative_to(folder).as_posix(): path.read_text(encoding="utf-8") for path in paths}


@pytest.mark.skipif(
    importlib.metadata.version("torch").partition("+")[0] != PINNED, reason=f"the text is that of torch {PINNED}"
)
@pytest.mark.slow
def test_regenerating_gives_the_same_text():
    fresh, expected = texts(build("pytorch", "pytorch")), texts(CHECKED_IN)
    assert fresh.keys() == expected.keys()
    changed = [name for name in expected if fresh[name] != expected[name]]
    assert changed == [], "if the change is meant, run `python -m generator build` and commit the result"


def test_the_text_is_small_enough_to_review():
    assert 0 < sum(text.count("\n") for text in texts(CHECKED_IN).values()) < 11_000


def test_the_text_holds_no_absolute_path():
    folders = "|".join(map(re.escape, (str(ROOT), sys.prefix, "site-packages")))
    absolute = re.compile(rf"""{folders}|["'<\s]/\w[\w.-]*/\w""")
    assert {name: found[0] for name, text in texts(CHECKED_IN).items() if (found := absolute.search(text))} == {}
