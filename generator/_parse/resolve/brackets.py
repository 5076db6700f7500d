"""What a program put in brackets, as template arguments that mean the same at global scope."""

from __future__ import annotations

from collections.abc import Sequence

from generator._model.questions import Text
from generator._model.types import RecordType
from generator._parse.ask.probes import HELPERS, Job, Probe, together
from generator._parse.clang.text import split_list
from generator._parse.resolve.refusals import Refused
from generator._parse.scan.index import namespace_of
from generator._parse.scan.types import TypeReader


def template_arguments(
    brackets: Sequence[str | Text] | None, namespace: tuple[str, ...], types: TypeReader
) -> Job[str]:
    """With their angle brackets, or empty if there are none."""
    if brackets is None:
        return ""
    items = [
        item for each in brackets for item in ([each] if isinstance(each, str) else map(Text, split_list(each.text)))
    ]
    return f"<{', '.join((yield from together(_spelled(each, namespace, types) for each in items)))}>"


def _spelled(item: str | Text, namespace: tuple[str, ...], types: TypeReader) -> Job[str]:
    if isinstance(item, str):
        return item
    text = item.text
    if any(mark in text for mark in (";", "//", "/*", "#")) and not text.startswith(('"', "'")):
        raise Refused(f"{text!r} is not one type or one value")

    def probe(declaration: str) -> Probe:
        return Probe(declaration, within=namespace)

    as_type, as_value, as_object = yield (
        probe(f"using cxxmirror_answer = {text};"),
        probe(f"using cxxmirror_answer = ::{HELPERS}::Value<({text})>;"),
        probe(f"using cxxmirror_answer = decltype(({text}));"),
    )
    if as_type.type:
        return types.spell(as_type.type)
    if as_value.type and isinstance(value := types.read(as_value.type), RecordType):
        return str(value.arguments[0])
    if as_object.type:
        return text  # such as a string literal, which only the template's own parameter can take
    alias = f"template <class... cxxmirror_pack> using cxxmirror_answer = {text}<cxxmirror_pack...>;"
    (as_template,) = yield (probe(alias),)
    for node in as_template.cursor.descendants() if as_template.cursor else ():
        if (template := node.referenced) and template.name == text.rpartition("::")[2].strip():
            return "::".join((*namespace_of(template), template.name))
    raise Refused.by(as_type)
