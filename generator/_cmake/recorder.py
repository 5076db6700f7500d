"""A compiler and linker launcher that writes each command line to OUTPUT.json, then runs it.

It runs as a script, and imports only the standard library.
"""

import json
import os
import shlex
import sys
from collections.abc import Iterable, Iterator


def _expanded(words: Iterable[str]) -> Iterator[str]:
    """Ninja deletes a response file once its command has run."""
    for word in words:
        if word.startswith("@") and os.path.isfile(word[1:]):
            with open(word[1:], "rb") as file:
                yield from _expanded(shlex.split(os.fsdecode(file.read())))
        else:
            yield word


def _record_and_run(command: list[str]) -> None:
    words = list(_expanded(command))
    with open(words[words.index("-o") + 1] + ".json", "w", encoding="ascii") as file:
        json.dump({"folder": os.getcwd(), "words": words}, file)
    os.execvp(command[0], command)


if __name__ == "__main__":
    _record_and_run(sys.argv[1:])
