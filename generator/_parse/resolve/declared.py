"""The instances of function templates that headers declare, as the questions that would lead to them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from cxxmirror import _abi
from generator._model.declarations import Access, Declaration
from generator._model.questions import Question
from generator._model.types import PointerType, RecordType, ScalarKind, ScalarType, Type, referent
from generator._parse.ask.patterns import function_pattern, template_parameters
from generator._parse.ask.probes import HELPERS, Job, Probe, Prober, ask
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import RECORDS, Kind
from generator._parse.clang.text import outer_tokens, split_brackets, split_list
from generator._parse.clang.units import Position
from generator._parse.read.declarations import DeclarationReader
from generator._parse.scan.index import namespace_of, path_of
from generator._parse.scan.selection import Selection

# libclang has no cursor for an explicit instantiation of a function. One that the preprocessor left out is harmless.
_INSTANTIATION = re.compile(
    rb"^[ \t]*(?:extern\s+)?template\s+(?!<|class\b|struct\b|union\b)([^;{}#]+\)[\s\w&]*);", re.M
)
_TEXTS = ("std::basic_string<char>", "const char *")


def declared_questions(reader: DeclarationReader, prober: Prober, selection: Selection) -> list[Question]:
    index = reader.index
    functions = [each.cursor for each in index.entries if each.cursor.kind == Kind.FUNCTION and each.cursor.template]
    functions += index.member_specializations
    functions += filter(None, prober.run(_instantiated(*each) for each in _instantiations(reader)))
    wanted = (each for each in functions if _is_wanted(each, reader, selection))
    return list(dict.fromkeys(question for each in wanted for question in _questions(each, reader)))


def _instantiations(reader: DeclarationReader) -> Iterator[tuple[str, tuple[str, ...]]]:
    """The text of each, with its namespace."""
    unit = reader.index.unit
    for file, text in reader.sources.own_texts():
        for match in _INSTANTIATION.finditer(text):
            scope = Cursor.at(unit, Position(file, 0, match.start(1)))
            if scope is None or scope.kind != Kind.NAMESPACE:
                namespace = namespace_of(scope) if scope else ()
            else:
                namespace = path_of(scope)
            yield match[1].decode(errors="surrogateescape"), namespace


def _instantiated(declaration: str, namespace: tuple[str, ...]) -> Job[Cursor | None]:
    """Call what the declaration names, with arguments of its parameters' types."""
    head, parameters = split_brackets(declaration[: declaration.rindex(")") + 1], "(")
    callee, explicit = split_brackets(head, "<")
    tokens = list(outer_tokens(callee))
    start = len(tokens) - 1
    while start > 1 and tokens[start - 1].group() == "::":
        start -= 4 if tokens[start - 2].group() == ">" else 2
    if parameters is None or start < 1:
        return None
    name = callee[tokens[start].start() :] + ("" if explicit is None else f"<{explicit}>")
    qualifier, _, member = (
        name.rpartition("::") if explicit is None else callee[tokens[start].start() :].rpartition("::")
    )
    declared = [
        f"::{HELPERS}::cxxmirror_parameter<{at}>(({'void (*)(' + parameters + ')'})0)"
        for at in range(len(split_list(parameters)))
    ]
    arguments = "" if parameters.strip() == "void" else ", ".join(declared)
    receiver = f"(({'const ' * declaration.rstrip().endswith('const')}{qualifier}*)0)->"
    for call in (name, f"{receiver}{member}{'' if explicit is None else f'<{explicit}>'}")[: 1 + bool(qualifier)]:
        answer = yield from ask(Probe(f"using cxxmirror_answer = decltype({call}({arguments}));", within=namespace))
        if answer.function:
            return answer.function
    return None


def _is_wanted(function: Cursor, reader: DeclarationReader, selection: Selection) -> bool:
    pattern, owner = function_pattern(function), _owner(function, reader)
    if pattern.kind != Kind.FUNCTION_TEMPLATE or not function.name.isidentifier() or function.kind == Kind.CONSTRUCTOR:
        return False
    namespace, place = namespace_of(function), reader.sources.place(pattern)
    declaration = Declaration(
        name=function.name, namespace=namespace, parent=owner.spelling if owner else None, place=place
    )
    if selection.skipped_namespace(namespace) or selection.skips(declaration) or function.is_deleted():
        return False
    if owner and (selection.skips(reader.types.tags[owner.spelling].declaration) or selection.member_filter(owner)):
        return False
    return pattern.access is Access.PUBLIC and selection.covers(namespace, reader.sources.is_own(pattern.position.file))


def _owner(function: Cursor, reader: DeclarationReader) -> RecordType | None:
    owner = reader.types.read(function.parent.type) if function.parent and function.parent.kind in RECORDS else None
    return owner if isinstance(owner, RecordType) else None


def _questions(function: Cursor, reader: DeclarationReader) -> Iterator[Question]:
    """A call that deduces it, and one that names it."""
    owner = _owner(function, reader)
    name = function.name if owner else "::".join((*namespace_of(function), function.name))
    of = "" if owner is None else owner.spelling + ("" if function.is_static() else "&")
    types = [reader.types.read(each) for each in function.type.canonical.parameters()]
    explicit = [function.template_argument(at) for at in range(len(template_parameters(function_pattern(function))))]
    spelled = tuple(reader.types.spell(each) if isinstance(each, ClangType) else str(each) for each in explicit)
    for brackets in [*([None] if types else []), *([] if None in explicit else [spelled])]:
        arguments = tuple(_argument(each, reader, exact=brackets is None) for each in types)
        yield Question(kind="method" if owner else "function", name=name, of=of, brackets=brackets, arguments=arguments)


def _argument(type_: Type, reader: DeclarationReader, *, exact: bool) -> str:
    """What a program would pass. Unless the type must be `exact`, that is one of Python's own numbers."""
    target = referent(type_)
    if target.spelling in _TEXTS:
        return _abi.TEXT
    target = target.target if isinstance(target, PointerType) and isinstance(target.target, RecordType) else target
    if isinstance(target, ScalarType) and not exact:
        return {ScalarKind.INTEGER: "int", ScalarKind.FLOATING: "double"}.get(target.kind, target.spelling)
    is_object = isinstance(target, RecordType) and not target.spelling.startswith("std::")
    return target.spelling + "&" * is_object
