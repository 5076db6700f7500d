"""Resolves a question to a type, a variable or a function."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace

from generator._model.declarations import Access, Function, FunctionKind, Parameter
from generator._model.questions import Question
from generator._model.resolutions import Resolution
from generator._model.types import PointerType, RecordType, ReferenceType, Type, referent
from generator._parse.ask.calls import construction, member_of
from generator._parse.ask.patterns import class_pattern, function_pattern
from generator._parse.ask.probes import HELPERS, Probe, Prober, ask, type_probe, value_of
from generator._parse.clang.cursors import ClangType, Cursor
from generator._parse.clang.kinds import FUNCTIONS, Kind
from generator._parse.read.declarations import DeclarationReader, Scope, member_name
from generator._parse.read.templates import is_pack
from generator._parse.resolve.arguments import BRACES, Role, variants
from generator._parse.resolve.brackets import template_arguments
from generator._parse.resolve.choice import Attempt, Choice, Chooser
from generator._parse.resolve.refusals import Refused
from generator._parse.scan.index import is_reserved, namespace_of

Write = Callable[[Sequence[str]], str]
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")


class Resolver:
    def __init__(self, reader: DeclarationReader, prober: Prober, values: Container[str | None]) -> None:
        self.reader = reader
        self.prober = prober
        self.chooser = Chooser(prober, reader.types, values)

    def resolve(self, question: Question) -> Resolution:
        try:
            return _Case(question, self).resolution()
        except Refused as why:
            return Resolution(question=question, refusal=str(why))


class _Case:
    def __init__(self, question: Question, resolver: Resolver) -> None:
        self._question = question
        self._reader, self._prober, self._chooser = resolver.reader, resolver.prober, resolver.chooser
        self._types = self._reader.types
        *path, self._name = question.name.split("::") if not question.of else [question.name]
        self._namespace = tuple(path)
        self._class = self._type(question.of).without_reference.unqualified if question.of else None
        owner = self._types.read(self._class) if self._class else None
        self._owner = owner if isinstance(owner, RecordType) else None
        if self._owner:
            self._namespace = self._types.tags[self._owner.spelling].declaration.namespace
        (self._brackets,) = self._prober.run([template_arguments(question.brackets, self._namespace, self._types)])
        self._qualified = member_of(self._owner.spelling, self._name) if self._owner else f"::{question.name}"

    def resolution(self) -> Resolution:
        question, named = self._question, f"{self._qualified} {self._brackets}"
        match question.kind:
            case "class":
                return Resolution(question=question, type=self._types.read(self._type(question.name)))
            case "type":
                complete = f"using cxxmirror_named = {named}; char cxxmirror_size[sizeof(cxxmirror_named)];"
                type_ = self._aliased(Probe(f"{complete} using cxxmirror_answer = cxxmirror_named;"))
                return Resolution(question=question, type=self._types.read(type_))
            case "deduced type":
                return self._deduced_type()
            case "variable":
                return self._variable(named)
            case "function":
                return self._function(named)
            case "method":
                return self._method()
            case "operator" | "reflected":
                return self._operator()
        return self._constructor()

    def _type(self, text: str) -> ClangType:
        return self._aliased(type_probe(text))

    def _aliased(self, probe: Probe) -> ClangType:
        (answer,) = self._prober.run([ask(probe)])
        if answer.type is None:
            raise Refused.by(answer)
        return answer.type

    def _variable(self, named: str) -> Resolution:
        (answer,) = self._prober.run([ask(Probe(f"auto&& cxxmirror_answer = {named};"))])
        names = (
            [each.referenced for each in answer.cursor.descendants() if each.kind == Kind.NAME] if answer.cursor else []
        )
        if not names or names[0] is None:
            raise Refused.by(answer)
        variable = self._reader.variable(self._member_scope(), names[0])
        variable = replace(variable, name=f"{self._name}{self._brackets}")
        return Resolution(question=self._question, variable=variable, owner=self._owner)

    def _deduced_type(self) -> Resolution:
        def writer(brackets: str) -> Write:
            return lambda arguments: f"{self._qualified}{brackets[0]}{', '.join(arguments)}{brackets[1]}"

        templates = [each.definition or each for each in self._declarations()]
        constructors = [each for template in templates for each in template.children() if _is_constructor(each)]
        attempts = self._attempts([writer("()"), writer("{}")], constructors or templates)
        choice = self._chooser.choose(attempts, lambda choice: True)
        return Resolution(question=self._question, type=self._types.read(choice.result))

    def _function(self, named: str) -> Resolution:
        """A friend is found only without its qualifier."""
        writers: list[Write] = [lambda arguments: f"({named})({', '.join(arguments)})"]
        if not self._brackets and any(each.endswith("&") for each in self._question.arguments):
            writers.append(lambda arguments: f"{self._name}({', '.join(arguments)})")

        def fits(choice: Choice) -> bool:
            is_qualified = choice.attempt.write is writers[0]
            return choice.callee is not None and (is_qualified or namespace_of(choice.callee) == self._namespace)

        candidates = self._declarations()
        choice = self._chooser.choose(self._attempts(writers, candidates), fits)
        is_friend = choice.attempt.write is not writers[0]
        return self._called(choice, Scope(self._namespace, "" if is_friend else None), [] if is_friend else candidates)

    def _method(self) -> Resolution:
        of, named = self._question.of, f"{self._name} {self._brackets}"
        callee = f"({value_of(of)}.{named})" if of.endswith("&") else f"({self._qualified} {self._brackets})"
        candidates = self._declarations()
        attempts = self._attempts([lambda arguments: f"{callee}({', '.join(arguments)})"], candidates)
        return self._called(self._chooser.choose(attempts, _has_callee), self._member_scope(), candidates)

    def _constructor(self) -> Resolution:
        def write(arguments: Sequence[str]) -> str:
            made = construction(self._question.of, ", ".join(arguments))
            if self._question.kind != "conversion":
                return made
            return f"({made}, {HELPERS}::cxxmirror_take<{self._question.of}>({arguments[0]}))"

        def fits(choice: Choice) -> bool:
            return choice.callee is not None and choice.callee.kind == Kind.CONSTRUCTOR

        candidates = [each for each in self._members(self._class) if _is_constructor(each)]
        return self._called(self._chooser.choose(self._attempts([write], candidates), fits), self._member_scope(), [])

    def _operator(self) -> Resolution:
        question, symbol = self._question, self._name.removeprefix("operator")
        is_reflected = question.kind == "reflected"

        def write(arguments: Sequence[str]) -> str:
            operands = [value_of(question.of), *arguments][:: -1 if is_reflected else 1]
            return f" {symbol} ".join(operands if arguments else ["", *operands])

        def fits(choice: Choice) -> bool:
            """A built-in operator would need a conversion of the object, which Python does not apply unasked."""
            name = choice.callee.name if choice.callee else ""
            is_rewritten = symbol in _COMPARISONS and name in ("operator==", "operator<=>")
            needs_type = symbol in _COMPARISONS and any(each.role is Role.UNTYPED for each in choice.attempt.forms)
            return (name == self._name or is_rewritten) and not needs_type

        attempts = [each for each in self._attempts([write], []) if BRACES not in each.forms]
        choice = self._chooser.choose(attempts, fits)
        assert choice.callee is not None
        is_member = choice.callee.kind != Kind.FUNCTION
        if symbol in _COMPARISONS or (is_member and is_reflected):
            return self._as_written(choice)
        function = self._reader.function(self._member_scope(), choice.callee)
        if is_member:
            return self._resolved(choice, function, 0)
        function = self._with_objects(function, [question.of], int(is_reflected))
        return self._resolved(choice, function, int(not is_reflected))

    def _as_written(self, choice: Choice) -> Resolution:
        """C++ may turn a comparison round or into another, so the thunk repeats the expression."""
        assert choice.callee is not None
        callee = self._reader.function(self._member_scope(), choice.callee)
        (form,) = choice.attempt.forms
        given = self._types.read(self._type(f"std::remove_reference_t<{form.type}> const&"))
        given = referent(given) if isinstance(referent(given), PointerType) else given
        taken = {referent(each.type).spelling for each in callee.parameters}
        function = Function(
            name=self._name,
            place=callee.place,
            kind=FunctionKind.METHOD,
            parameters=(Parameter(name="other", type=replace(given, const=False), written=given.spelling),),
            result=self._types.read(choice.result),
            const=self._question.of.startswith("const "),
            may_block=callee.may_block or referent(given).spelling not in taken,
        )
        return Resolution(question=self._question, function=function, owner=self._owner, written=True)

    # ---- Candidates, and the ways to call them ----

    def _member_scope(self) -> Scope:
        return Scope(self._namespace, self._owner.spelling if self._owner else None)

    def _declarations(self) -> list[Cursor]:
        """Those of the name that is asked for."""
        if self._class is not None:
            return [each for each in self._members(self._class) if member_name(each) == self._name]
        entries = self._reader.index.by_name.get(self._question.name, ())
        cursors = (entry.cursor for entry in entries)
        return [
            found for each in cursors for found in (each.used_declarations() if each.kind == Kind.USING else [each])
        ]

    def _members(self, record: ClangType | None) -> Iterator[Cursor]:
        if record is not None:
            yield from (class_pattern(record.declaration) or record.declaration).children()
            for base in record.bases():
                yield from self._members(base.type.canonical)

    def _attempts(self, writers: Sequence[Write], candidates: Sequence[Cursor]) -> list[Attempt]:
        attempts = [
            Attempt(tuple(BRACES if at is None else forms[at] for at in order), write, names)
            for forms in variants(self._question.arguments)
            for order, names in dict.fromkeys(self._orders(candidates))
            for write in writers
        ]
        if not attempts:
            raise Refused(f"no template has the parameters {', '.join(self._question.keywords)} in those places")
        return attempts

    def _orders(self, candidates: Sequence[Cursor]) -> Iterator[tuple[tuple[int | None, ...], tuple[str | None, ...]]]:
        """For each way to place the keywords: the argument that each parameter gets, and the name that it must have."""
        keywords = self._question.keywords
        positional = len(self._question.arguments) - len(keywords)
        if not keywords:
            yield tuple(range(positional)), ()
        for candidate in candidates if keywords else ():
            declared = candidate.parameters() if candidate.kind != Kind.CLASS_TEMPLATE else _fields(candidate)
            later = [each.name for each in declared if not is_pack(each)][positional:]
            # One of Python's reserved words has gained an underscore.
            names = [each if each in later else each.removesuffix("_") for each in keywords]
            if set(names) <= set(later):
                named = [name if name in names else None for name in later[: max(map(later.index, names)) + 1]]
                order = (None if name is None else positional + names.index(name) for name in named)
                yield (*range(positional), *order), (*[None] * positional, *named)

    # ---- The function that was chosen ----

    def _called(self, choice: Choice, scope: Scope, candidates: Sequence[Cursor]) -> Resolution:
        assert choice.callee is not None
        is_friend = scope.parent == ""
        if (
            function_pattern(choice.callee).kind != Kind.FUNCTION_TEMPLATE
            and not is_friend
            and not _is_inherited(choice)
        ):
            return Resolution(question=self._question, plain=True)
        function = self._reader.function(replace(scope, parent=scope.parent or None), choice.callee)
        if is_friend:
            function = replace(function, kind=FunctionKind.FRIEND)
        elif function.kind is FunctionKind.CONSTRUCTOR and self._owner:
            function = replace(function, name=self._types.tags[self._owner.spelling].declaration.name)
        resolution = self._resolved(choice, function, 0)
        overloads = [each for each in candidates if each.kind == Kind.FUNCTION_TEMPLATE or _is_plain_function(each)]
        if (
            len(overloads) != 1
            or self._question.keywords
            or resolution.wrappings
            or not self._may_be_undeduced(choice.callee)
        ):
            return resolution
        assert resolution.function is not None
        same = [one == other for one, other in zip(function.parameters, resolution.function.parameters, strict=True)]
        return replace(resolution, undeduced=tuple(at for at in self._chooser.undeduced(choice) if same[at]))

    def _may_be_undeduced(self, callee: Cursor) -> bool:
        declared = function_pattern(callee).parameters()[: len(self._question.arguments)]
        return any(self._brackets or not each.type.without_reference.is_dependent() for each in declared)

    def _resolved(self, choice: Choice, function: Function, first: int) -> Resolution:
        """The arguments start at the parameter `first`."""
        objects = [each.type if each.role is Role.OBJECT else None for each in choice.attempt.forms]
        function = self._with_objects(function, objects, first)
        wrappings = {at: each for at, each in enumerate(choice.attempt.forms, first) if each.wrapping}
        parameters = (
            replace(each, type=self._types.read(self._type(str(wrappings[at].type))), default=None)
            if at in wrappings
            else each
            for at, each in enumerate(function.parameters)
        )
        function = replace(function, parameters=tuple(parameters))
        declarer = choice.callee.parent if choice.callee and function.kind is FunctionKind.METHOD else None
        if declarer and self._owner and self._types.read(declarer.type).spelling != self._owner.spelling:
            # Offsets count from the start of the base.
            function = replace(function, flows=function.flows and tuple(replace(f, offsets=()) for f in function.flows))
        function = replace(function, access=Access.PUBLIC, template_arguments=self._brackets)
        wrapped = tuple((at - first, each.wrapping) for at, each in wrappings.items())
        return Resolution(question=self._question, function=function, owner=self._owner, wrappings=wrapped)

    def _with_objects(self, function: Function, objects: Sequence[str | None], first: int) -> Function:
        """C++ converts an object to a base or to a value better than Python could, so the thunk takes it as it is."""
        parameters = list(function.parameters)
        for position, given in enumerate(objects[: len(parameters) - first], first):
            taken = referent(parameters[position].type)
            if given is None or taken.spelling == given.removeprefix("const ").rstrip("& "):
                continue
            type_ = self._type(given).without_reference.unqualified
            if self._is_converted_in_cpp(type_, taken):
                const = taken.const or taken is parameters[position].type or given.startswith("const ")
                target = replace(self._types.read(type_), const=const)
                reference = ReferenceType(spelling=f"{'const ' * const}{target.spelling} &", target=target)
                parameters[position] = replace(parameters[position], type=reference, default=None)
        return replace(function, parameters=tuple(parameters))

    def _is_converted_in_cpp(self, given: ClangType, taken: Type) -> bool:
        """A temporary of a bound class is left to Python, which can keep it for as long as the result needs it."""
        if not isinstance(taken, RecordType) or is_reserved(self._types.tags[taken.spelling].declaration.namespace):
            return self._types.read(given).spelling != taken.spelling
        bases = (base.type.canonical for base in given.bases())
        return any(
            self._types.read(each).spelling == taken.spelling or self._is_converted_in_cpp(each, taken)
            for each in bases
        )


def _fields(aggregate: Cursor) -> list[Cursor]:
    return [each for each in aggregate.children() if each.kind == Kind.FIELD]


def _has_callee(choice: Choice) -> bool:
    return choice.callee is not None


def _is_constructor(member: Cursor) -> bool:
    return Kind.CONSTRUCTOR in (member.kind, member.templated_kind)


def _is_plain_function(declaration: Cursor) -> bool:
    return declaration.kind in FUNCTIONS and declaration.template is None


def _is_inherited(choice: Choice) -> bool:
    """A constructor that a using-declaration brings in does not show whether it is a template's."""
    callee = choice.callee
    return bool(
        callee and callee.kind == Kind.CONSTRUCTOR and callee.parent and member_name(callee) != callee.parent.name
    )
