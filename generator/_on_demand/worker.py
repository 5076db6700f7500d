"""Answers the requests of one program, and keeps the headers of its packages parsed in between."""

from __future__ import annotations

import os
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from cxxmirror import _store
from generator._errors import BuildError
from generator._model.questions import Question
from generator._on_demand import cache
from generator._on_demand.loading import load
from generator._on_demand.parsed import LastParsed
from generator._on_demand.session import Session
from generator._on_demand.tools import NoCompilerError

_MOST_SESSIONS = 4


class Worker:
    def __init__(self, scratch: Path, say: Callable[[str], None]) -> None:
        self._scratch = scratch
        self._say = say
        self._sessions: dict[str, Session] = {}
        self._parsed = LastParsed(scratch / "parsed")
        self._trimmer = cache.Trimmer()

    def reply(self, request: Mapping[str, Any]) -> tuple[str, Any]:
        os.environ.clear()
        os.environ.update(request["environment"])
        try:
            os.chdir(request["folder"])
            return "done", self._do(request)
        except NoCompilerError as error:
            return "no compiler", str(error)
        except BuildError as error:
            return "failed", str(error)
        except OSError as error:
            subject = f"{error.filename}: " if error.filename else ""
            cure = "If the cache is full or read-only, make room in it, or name another folder in CXXMIRROR_CACHE."
            return "failed", f"{subject}{error.strerror or error}. {cure}"

    def _do(self, request: Mapping[str, Any]) -> Any:
        folder = Path(request["cache"])
        if request["do"] == "load":
            record = load(
                request["keywords"], Path(request["call"]), folder, self._scratch / "load", self._say, self._parsed
            )
            self._trimmer.after_change(folder, spared=record["build"], is_large=True)
            return record
        is_new = str(folder) not in self._sessions
        session = self._session(folder, {name: Path(each) for name, each in request["packages"].items()})
        if request["do"] == "answer":
            session.answer(Question.from_table(request["question"]), self._parsed.of(folder.name))
        refusal = session.compile(request["name"], request["text"]) if request["do"] == "compile" else ""
        self._trimmer.after_change(folder.parent.parent, spared=folder.name, is_large=is_new)
        return refusal

    def _session(self, folder: Path, packages: Mapping[str, Path]) -> Session:
        """The one that was used last comes last."""
        session = self._sessions.pop(str(folder), None)
        if session is not None and not session.is_intact():
            session.close()
            session = None
        if len(self._sessions) == _MOST_SESSIONS:
            self._sessions.pop(next(iter(self._sessions))).close()
        if session is None:
            shutil.rmtree(self._scratch / _store.digest(str(folder)), ignore_errors=True)
            session = Session(packages, folder, self._scratch / _store.digest(str(folder)), self._say)
        self._sessions[str(folder)] = session
        return session
