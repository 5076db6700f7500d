"""Turning pydantic's findings into one sentence in the preset's own terms."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from generator._preset import schema
from generator._preset.annotations import suggestion


def explained(error: ValidationError, model: type[BaseModel], data: dict[str, Any]) -> str:
    problems = error.errors()
    problem = next((each for each in problems if each["type"] == "extra_forbidden"), problems[0])
    # Pydantic adds to the place the alternative of a union that it tried.
    *outer, key = (each for each in problem["loc"] if each not in ("str", "list[str]"))
    where = ""
    if len(outer) >= 2 and outer[0] == "rule" and isinstance(outer[1], int):
        label = data["rule"][outer[1]].get("match")
        where, outer = f"rule {outer[1] + 1}{f' ({label})' if label else ''}: ", outer[2:]
    dotted = ".".join(map(str, (*outer, key)))
    if problem["type"] == "list_type" and key == "rule":
        return f"write [[{dotted}]], with two brackets, above each rule"
    if problem["type"] == "list_type" and isinstance(problem["input"], str):
        return f"{where}`{dotted}` is a list: write [{problem['input']!r}]"
    if problem["type"] == "model_type":
        return f"{where}`{dotted}` must be a table"
    if problem["type"] != "extra_forbidden":
        return f"{where}`{dotted}`: {problem['msg']}"
    if key in schema.NOT_NEEDED:
        return f"{where}`{key}` is not needed: {schema.NOT_NEEDED[str(key)]}"
    tables = [each for each in vars(schema).values() if isinstance(each, type) and issubclass(each, BaseModel)]
    hint = suggestion(str(key), _table_at(model, problem["loc"][:-1]).model_fields)
    if not hint and any(key in each.model_fields for each in tables):
        hint = "; it belongs in another table"
    return f"{where}unknown key `{dotted}`{hint}"


def _table_at(model: type[BaseModel], place: Iterable[str | int]) -> type[BaseModel]:
    for key in place:
        if field := model.model_fields.get(str(key)):
            kinds = (field.annotation, *get_args(field.annotation))
            model = next((each for each in kinds if isinstance(each, type) and issubclass(each, BaseModel)), model)
    return model
