"""Why a file gives no class."""

from __future__ import annotations

import re
from pathlib import Path

from generator._errors import BuildError

ACCEPTED = "mirror takes a class's Javadoc page as HTML or as UTF-8 text, JavaCPP's .java source, or a folder of these."


class NoClassError(BuildError):
    """The file is of another kind, so a folder skips it. A damaged class raises a plain BuildError."""

    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path} is not a JavaCPP API page or source: {cause}.\n{ACCEPTED}")


def unreadable(path: Path, data: bytes, cause: str, line: int | None = None) -> BuildError:
    """A folder may skip a file that cannot be parsed only if nothing in it speaks of JavaCPP's classes."""
    if re.search(rb"extends\W+(?:\w+\.)*\w*Pointer|org\.bytedeco|@Properties", data.replace(b"\0", b"")):
        return BuildError(f"{path}{f':{line}' if line else ''}: {cause}.\n{ACCEPTED}")
    return NoClassError(path, cause)
