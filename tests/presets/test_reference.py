"""The preset reference and the published schema agree with the code."""

import re

from pydantic import BaseModel

from generator._preset import annotations, schema
from support import ROOT, run_generator

PAGE = (ROOT / "docs" / "presets.md").read_text(encoding="utf-8")


def test_page_names_every_key():
    tables = [each for each in vars(schema).values() if isinstance(each, type) and issubclass(each, BaseModel)]
    assert [key for table in tables for key in table.model_fields if f"`{key}`" not in PAGE] == []


def test_page_has_a_row_for_every_annotation():
    first_cells = " ".join(re.findall(r"^\|[^|]*", PAGE, re.MULTILINE))
    assert annotations.FORMS.keys() - set(re.findall(r"`@(\w+)", first_cells)) == set()


def test_page_gives_the_same_reasons_as_the_errors():
    reasons = {f"@{name}": reason for name, reason in annotations.NOT_NEEDED.items()}
    reasons |= annotations.OPTIONS_NOT_NEEDED | schema.NOT_NEEDED
    rows = PAGE.splitlines()
    assert [name for name, why in reasons.items() if not any(f"`{name}`" in row and why in row for row in rows)] == []


def test_example_loads(loaded):
    example = re.search(r'```toml\nformat = 1\nname = "\w+"\n(.*?)```', PAGE, re.DOTALL)[1]
    assert len(loaded(example).rules) == 2


def test_published_schema_is_current():
    published = (ROOT / "docs" / "preset.schema.json").read_text(encoding="utf-8")
    assert published == run_generator("schema").stdout, "run: python -m generator schema > docs/preset.schema.json"
