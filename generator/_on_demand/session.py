"""The instances of one build: from a question to an answer in the cache, and to the unit that it names."""

from __future__ import annotations

import json
import marshal
import re
import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

from cxxmirror import _store
from cxxmirror._abi import ABI, INDEX, TYPES
from generator._errors import BuildError
from generator._model.questions import Question, standard_includes
from generator._on_demand.pieces import Pieces, in_pieces
from generator._on_demand.tools import Tools
from generator._parse import Headers
from generator._plan.context.request import addition_for
from generator._plan.ir.data import Plan, TypeFacts
from generator._plan.ir.omissions import Failure, Reason
from generator._plan.planner import Planner
from generator._preset import loading
from generator._preset.preset import Preset
from generator._probing import blame, probed_plan
from generator._recipe import Recipe
from generator._render import package, tables
from generator._render.shim import Shard
from generator._toolchain.additions import AdditionBuilder
from generator._toolchain.builder import SONAME_PREFIX

_THUNK = re.compile(r'^extern "C" \S+ (\w+)\(', re.M)
# These are likely to be granted, unlike a call that no overload took.
_NAMING = ("class", "type", "deduced type", "variable", "function")
_OWN_COPY = "it would get its own copy of the variable {}. Declare that `inline`, or list the instance in a preset"


class Session:
    """`packages` has the folder of the package, then those of its ancestors. `folder` is the build's in the cache."""

    def __init__(self, packages: Mapping[str, Path], folder: Path, scratch: Path, say: Callable[[str], None]) -> None:
        own, *ancestors = packages
        recipe = self._recipe = Recipe.read(packages[own])
        if recipe.build != folder.name:
            raise BuildError(f"{packages[own]} was rebuilt just now. Restart Python to use it.")
        sonames = {
            f"{SONAME_PREFIX}{each}-{_read(packages[each] / INDEX)['fingerprint']}": packages[each]
            for each in ancestors
        }
        self._tools = Tools(recipe, {recipe.soname: packages[own], **sonames}, folder)
        self._environment = recipe.environment_in(self._tools.sources)
        self._inherited: dict[str, TypeFacts] = {}
        for name in (*reversed(ancestors), own):
            self._inherited |= tables.inherited_types(name, _read(packages[name] / TYPES))
        self._folder = folder
        self._scratch = scratch
        self._say = say
        scratch.mkdir(parents=True)
        self._builder = AdditionBuilder(self._environment, self._tools.host, self._tools.folder, scratch)

    def is_intact(self) -> bool:
        return self._tools.is_intact()

    def close(self) -> None:
        self._tools.close()
        shutil.rmtree(self._scratch, ignore_errors=True)

    @cached_property
    def _preset(self) -> Preset:
        recipe = self._recipe
        written = loading.load(recipe.path_in(self._tools.sources, recipe.preset)) if recipe.preset else None
        return replace(loading.described(recipe.settings, written), frozen=())

    @cached_property
    def _headers(self) -> Headers:
        self._say("parsing the headers")
        foreign = self._preset.foreign_headers
        return Headers(self._recipe.prelude, self._environment, self._scratch, macros=False, foreign=foreign)

    def answer(self, question: Question, parsed: Headers | None) -> None:
        """`parsed` are the build's own headers, if they are still at hand."""
        if question.kind in _NAMING or question.brackets is not None:
            self._builder.start_preparing()
        includes = standard_includes([question])
        headers = parsed or self._headers
        headers.also_include(includes)
        self._say("reading declarations")
        model = headers.read(addition_for(self._preset, self._inherited, question))
        planner, failures = Planner(model, self._preset, self._inherited), dict[str, Failure]()
        plan = planner.plan(failures)
        if question.kind == "class":  # The body of a function was checked when it was chosen.
            if plan.thunks and self._builder.is_prepared():  # The compiler has the other core meanwhile.
                self._builder.start_compiling(in_pieces(plan, includes).first.text)
            plan = probed_plan(planner, plan, failures, headers.check, count=1, say=self._say)
        while rejected := self._rejected(pieces := in_pieces(plan, includes)):
            failures |= rejected
            plan = planner.plan(failures)
        self._save(question, plan, pieces)

    def _rejected(self, pieces: Pieces) -> dict[str, Failure]:
        """Put the first piece in the cache, or find what keeps it from compiling and linking."""
        shard = pieces.first
        if not shard.thunks or _store.read_sealed(self._shim_path(_name_of(shard))) is not None:
            return {}
        self._announce(len(shard.thunks))
        if complaints := self._builder.compile(shard.text):
            return blame(shard, complaints, lambda each: self._builder.compile(each.text))
        return self._link(_name_of(shard), shard.text)

    def compile(self, name: str, text: str) -> str:
        """Put a piece of a unit in the cache. Returns the reason if the compiler or the linker refuses it."""
        self._announce(len(_THUNK.findall(text)))
        if complaints := self._builder.compile(text):
            return complaints[0].message
        return next((each.detail for each in self._link(name, text).values()), "")

    def _announce(self, thunks: int) -> None:
        if not self._builder.is_prepared():
            self._say("precompiling the headers")
            self._builder.prepare()
        self._say(f"compiling {thunks} thunk{'s' * (thunks != 1)}")

    def _link(self, name: str, text: str) -> dict[str, Failure]:
        thunks, state = _THUNK.findall(text), self._recipe.internal_state
        if state is not None and (users := self._builder.users_of_copies(text, thunks, state)):
            return {thunk: Failure(Reason.DOES_NOT_LINK, _OWN_COPY.format(each)) for thunk, each in users.items()}
        missing, binary = self._builder.link(thunks)
        if not missing:
            _store.write_sealed(self._shim_path(name), binary)
        return {thunk: Failure(Reason.DOES_NOT_LINK, f"{symbol} is not defined") for thunk, symbol in missing.items()}

    def _shim_path(self, name: str) -> Path:
        return self._folder / _store.UNITS / f"{name}.so"

    def _save(self, question: Question, plan: Plan, pieces: Pieces) -> None:
        addition = package.render_addition(plan)
        unit = {"unit": self._save_unit(addition, pieces)} if plan.definitions else {}
        # The program's own question goes last, so that whoever finds it also finds the rest.
        for key, answer in reversed([*addition.answers.items()]):
            entry = answer | (unit if answer.keys() & {"key", "call"} else {})
            entry |= {"question": question.table()} if key == question.key else {}
            _store.write_entry(self._folder / _store.ANSWERS / _store.digest(key), _plain(entry))

    def _save_unit(self, addition: package.Addition, pieces: Pieces) -> str:
        shards: list[Shard] = [pieces.first, *pieces.later]
        entry = {
            "abi": ABI,
            "source": addition.source,
            "table": _plain(addition.table),
            "index": _plain(addition.index),
            "absent": _plain(addition.absent),
            "helpers": dict(addition.helpers),
            "shim": _name_of(pieces.first) if pieces.first.thunks else None,
            "pieces": {thunk.symbol: _name_of(each) for each in pieces.later for thunk in each.thunks},
            "texts": {_name_of(each): each.text for each in shards},
        }
        name = _store.digest(repr(entry))
        file = self._folder / _store.UNITS / f"{name}.py"
        _store.make_folder(file.parent)
        file.write_text(addition.source, encoding="utf-8")  # for tracebacks and debuggers
        code = marshal.dumps(compile(addition.source, file, "exec", dont_inherit=True))
        _store.write_entry(file.with_suffix(""), entry | {"file": str(file), "magic": MAGIC_NUMBER, "code": code})
        return name


def _name_of(shard: Shard) -> str:
    return _store.digest(shard.text)


def _plain(table: Any) -> Any:
    """As it would be read from a package's JSON."""
    return json.loads(json.dumps(table))


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
