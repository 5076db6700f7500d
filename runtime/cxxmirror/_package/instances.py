"""The instances of one package's templates: those that it was built with, the cached ones, and new ones."""

from __future__ import annotations

import os
from _thread import RLock

from cxxmirror import _store
from cxxmirror._abi import ABI, ANSWERS, ANY_TYPE, RECIPE, question_key, question_text
from cxxmirror._core.build_errors import BuildError, InstanceError, UnavailableError
from cxxmirror._core.lazy import cached
from cxxmirror._package.unit import Unit
from cxxmirror._templates.deduction import refusal_text
from cxxmirror._templates.describing import CxxType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Mapping
    from typing import Any

    from cxxmirror._abi import AnswerTable
    from cxxmirror._package.definitions import Definitions

    Question = Mapping[str, Any]
    Found = tuple[Definitions, AnswerTable]

# Text of these words means the same in every namespace.
_KEYWORDS = frozenset("bool char short int long signed unsigned float double void true false".split())

# One C++ type must not get two classes from two threads.
_lock = RLock()
os.register_at_fork(after_in_child=lambda: _lock._at_fork_reinit())  # type: ignore[attr-defined]


class Instances:
    def __init__(self, package: Any) -> None:
        self._package = package
        self._answers: dict[str, Found] = {}
        self._units: dict[str, Unit] = {}
        self.classes: dict[str, Any] = {}

    # ---- Types and variables ----

    def named(self, question: Question) -> Any:
        """The class, the enum or the variable that a question leads to."""
        spelling = _plain_spelling(question) if question["kind"] == "type" else None
        if spelling and (found := self.at_hand(spelling)) is not None:
            return found
        definitions, answer = self.answer(question)
        if "refusal" in answer:
            raise TypeError(refusal_text(question, answer["refusal"]))
        if question["kind"] == "variable":
            return definitions.find(answer["key"])
        if "key" in answer or answer.get("has_class"):
            return self.spelled(answer["type"])
        return self.classes.setdefault(f"value {answer['type']}", CxxType(self._package, answer["type"]))

    def spelled(self, spelling: str) -> Any:
        """The one class or enum of this C++ type."""
        with _lock:
            if (found := self.at_hand(spelling)) is not None:
                return found
            question = {"kind": "class", "name": spelling}
            definitions, answer = self.answer(question)
            if "key" not in answer:
                raise TypeError(refusal_text(question, answer.get("refusal", "the preset gives it no class")))
            return self.classes.setdefault(spelling, definitions.find(answer["key"]))

    def at_hand(self, spelling: str) -> Any:
        """That class or enum, if it takes no compiler and no cache. A package shares them with its relatives."""
        for package in (*self._package.lineage(), *_descendants(self._package)):
            if spelling in package.instances.classes:
                return package.instances.classes[spelling]
            if spelling in package.types:
                return package.find(package.types[spelling]["key"].removesuffix(".Native"))
        return None

    def alias_of(self, spelling: str) -> str | None:
        return self._aliases.get(spelling)

    @cached
    def _aliases(self) -> dict[str, str]:
        index = self._package.index
        return {
            index["deferred"][entry[1]]["spelling"]: f"{namespace}.{name}".lstrip(".")
            for namespace, entries in reversed(index["namespaces"].items())
            for name, entry in sorted(entries.items(), key=lambda each: -len(each[0]))
            if entry[0] == "instance" and len(entry) == 2
        }

    # ---- Answers ----

    def answer(self, question: Question) -> Found:
        key = question_key(question)
        if key not in self._answers:
            with _lock:
                found = self._known(question, self._built) or self._known(question, self._cached)
                self._answers[key] = found or self._compiled(question)
        return self._answers[key]

    def _known(self, question: Question, look_up: Callable[[str], Found | None]) -> Found | None:
        """An answer may have been given for other types of the arguments that C++ deduces nothing from."""
        found, arguments = look_up(question_key(question)), question.get("arguments")
        if found or not arguments:
            return found
        found = look_up(question_key({**question, "arguments": [ANY_TYPE] * len(arguments)}))
        if found is None or "undeduced" not in found[1]:
            return found
        masked = [ANY_TYPE if at in found[1]["undeduced"] else each for at, each in enumerate(arguments)]
        return look_up(question_key({**question, "arguments": masked}))

    def _built(self, key: str) -> Found | None:
        answers = ((each, each.instances.built_answers.get(key)) for each in self._package.lineage())
        return next((each for each in answers if each[1] is not None), None)

    @cached
    def built_answers(self) -> dict[str, AnswerTable]:
        answers: dict[str, AnswerTable] = self._package.read(ANSWERS) if self._has(ANSWERS) else {}
        return answers

    def _has(self, file: str) -> bool:
        try:
            self._package.files.stat(file)
        except OSError:
            return False
        return True

    def _path(self, *names: str) -> str:
        try:
            return os.path.join(_store.cache_folder(), _store.BUILDS, self._package.build, *names)
        except PermissionError as error:
            raise InstanceError(str(error)) from None

    def _cached(self, key: str) -> Found | None:
        if (
            not self._has(RECIPE)
            or (answer := _store.read_entry(self._path(_store.ANSWERS, _store.digest(key)))) is None
        ):
            return None
        _store.note_use(self._path())
        name = answer.get("unit")
        if name is not None and name not in self._units:
            entry = _store.read_entry(self._path(_store.UNITS, name))
            if entry is None or entry["abi"] > ABI:
                return None
            self._units[name] = Unit(self._package, name, entry, self._shim_file)
        return self._package if name is None else self._units[name], answer

    def _compiled(self, question: Question) -> Found:
        self._ask({"do": "answer", "question": dict(question)}, question_text(question))
        found = self._cached(question_key(question))
        if found is None:
            raise InstanceError(f"{question_text(question)} was compiled, but is gone from the cache {self._path()}")
        return found

    def _shim_file(self, name: str, text: str) -> str:
        path = self._path(_store.UNITS, f"{name}.so")
        if _store.read_sealed(path) is None:
            subject = next((line[3:] for line in reversed(text.splitlines()) if line.startswith("// ")), name)
            if refusal := self._ask({"do": "compile", "name": name, "text": text}, subject):
                raise TypeError(f"{refusal}\nC++ refuses {subject}.")
        return path

    def _ask(self, request: dict[str, Any], subject: str) -> Any:
        def unavailable(cause: object) -> UnavailableError:
            return UnavailableError(
                f"{subject} is neither built nor cached, and {cause}. Use it once where it can be compiled, "
                "and then `python -m generator freeze` the package; or name the instance in a preset."
            )

        if not self._has(RECIPE):
            raise unavailable("this package comes without what it takes to compile, as a wheel does")
        if os.environ.get("CXXMIRROR_COMPILE") == "0":
            raise unavailable("CXXMIRROR_COMPILE is 0")
        from cxxmirror._templates import worker

        folders = {each.index["name"]: each.files.present_path() for each in self._package.lineage()}
        try:
            return worker.ask(request | {"packages": folders, "cache": self._path()}, subject)
        except worker.NoCompilerError as error:
            raise unavailable(error) from None
        except (BuildError, OSError) as error:
            raise InstanceError(f"cannot compile {subject}: {error}") from None


def _descendants(package: Any) -> Iterator[Any]:
    for child in package.children:
        yield from (child, *_descendants(child))


def _plain_spelling(question: Question) -> str | None:
    """How the instance is spelled, if it is as simple as it looks."""
    texts = [each if isinstance(each, str) else " ".join(each["text"].split()) for each in question["brackets"]]
    words = (word for each in question["brackets"] if not isinstance(each, str) for word in each["text"].split())
    if not all(word in _KEYWORDS or word.isdecimal() for word in words):
        return None
    return f"{'::'.join(filter(None, (question.get('of'), question['name'])))}<{', '.join(texts)}>"
