"""File system paths, as text."""

from __future__ import annotations

import os
import sys
from pathlib import Path, PurePath

from cxxmirror._abi import EXACT, PROMOTED
from cxxmirror._codecs import Codec, Form


def path(wire: object) -> Codec:
    # Text crosses as UTF-8, so encoding it first would only cost time.
    encode = os.fspath if sys.getfilesystemencoding() == "utf-8" else os.fsencode
    return Codec(
        Form(PurePath, EXACT, encode),
        Form(str, PROMOTED, encode),
        Form(bytes, PROMOTED, encode),
        Form(os.PathLike, EXACT, encode),
        from_wire=Path,
    )
