"""Parses header text with the include path of the machine's C++ compiler."""

from __future__ import annotations

import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import pytest

from generator._model.library import Environment
from generator._model.model import Model
from generator._model.request import Request
from generator._parse import Headers


@pytest.fixture(scope="session")
def system_paths() -> tuple[Path, ...]:
    listing = subprocess.run(["g++", "-xc++", "-E", "-v", "-"], input="", capture_output=True, text=True, check=True)
    folders = listing.stderr.split("<...> search starts here:\n")[1].split("End of search list")[0]
    return tuple(Path(line.strip()) for line in folders.splitlines())


@pytest.fixture
def parse(tmp_path: Path, system_paths: tuple[Path, ...]) -> Callable[..., Headers]:
    """`text` becomes the file `named`. Files under `system/` stand for those in /usr/include."""

    def parse_text(
        text: str | bytes,
        *,
        named: str = "own/library.hpp",
        others: Mapping[str, str] | None = None,
        include_folders: Sequence[str] = (),
        std: str = "c++17",
    ) -> Headers:
        for name, contents in {named: text, **(others or {})}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(contents if isinstance(contents, bytes) else contents.encode())
        include_paths = tuple(tmp_path / folder for folder in include_folders)
        environment = Environment(
            includes=(),
            headers=(tmp_path / named,),
            preprocessor_flags=(f"-std={std}", *(f"-I{path}" for path in include_paths)),
            include_paths=include_paths,
            system_paths=(*system_paths, tmp_path / "system"),
            compiler=("g++",),
            compiler_version="",
            launcher=(),
            compile_flags=(),
            link_flags=(),
            sources=(),
            package_version=None,
        )
        return Headers(f'#include "{tmp_path / named}"\n', environment, tmp_path / "scratch")

    return parse_text


@pytest.fixture
def read(parse: Callable[..., Headers]) -> Callable[..., Model]:
    return lambda text, **request: parse(text).read(Request(**request))
