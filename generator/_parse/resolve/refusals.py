"""The compiler's reason for refusing a question, cut down to what a person needs."""

from __future__ import annotations

import re

from generator._parse.ask.probes import HELPERS, Answer
from generator._parse.clang.text import without_paths

_NOTES_SHOWN = 3
_LONGEST_LINE = 400
_EXPLAINS = re.compile(r"candidate .*: |because |and |expression evaluates to")
_WRONG_COUNT = re.compile(r"requires (.* )?argument")
_STAND_IN = re.compile(rf"({HELPERS}::)?\b(Anything\b|(?:Python(Callable|Reply))<[^']*>)")


class Refused(Exception):
    """Its text is the reason."""

    @staticmethod
    def by(answer: Answer) -> Refused:
        notes = [each for each in answer.notes if _EXPLAINS.match(each)]
        notes = list(dict.fromkeys([each for each in notes if not _WRONG_COUNT.search(each)] or notes))
        more = [f"and {len(notes) - _NOTES_SHOWN} more"] if len(notes) > _NOTES_SHOWN else []
        return Refused("\n    ".join(map(_plain, (answer.error, *notes[:_NOTES_SHOWN], *more))))


def _plain(message: str) -> str:
    message = _STAND_IN.sub(lambda match: f"<Python {(match[3] or 'object').lower()}>", without_paths(message))
    message = re.sub(r"(std::)?basic_string<char>", "std::string", message)
    return message if len(message) <= _LONGEST_LINE else f"{message[:_LONGEST_LINE]}..."
