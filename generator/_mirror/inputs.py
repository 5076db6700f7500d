"""The files and folders that `mirror` is given, as the classes that they describe."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from generator._errors import BuildError
from generator._mirror.errors import ACCEPTED, NoClassError
from generator._mirror.family import completed
from generator._mirror.pages import contents, read_text
from generator._mirror.surface import Kind, Page

_HTML = (".html", ".htm", ".xhtml")
_ARCHIVES = (".mhtml", ".mht")
_IN_FOLDERS = (*_HTML, *_ARCHIVES, ".java", ".txt")
_HTML_START = re.compile(rb"(?i)<!doctype html|<html[\s>]")
_JAVA_LINE = re.compile(rb"(?m)^\W*(?:package [\w.]+|import org\.bytedeco\.[\w.*]+);")
_PARSERS = ("lxml", "tree_sitter", "tree_sitter_java")


@dataclass(frozen=True)
class Inputs:
    """`skipped` is None if no folder was given."""

    pages: list[Page]
    skipped: list[Path] | None


def read_inputs(paths: Sequence[Path]) -> Inputs:
    shelf = _Shelf()
    pages: list[Page] = []
    skipped: list[Path] = []
    for path in paths:
        if not path.is_dir():
            pages += shelf.classes(path)
            continue
        before = len(pages)
        for file in _files(path):
            found = []
            if file.suffix.lower() in _IN_FOLDERS:
                with suppress(NoClassError):
                    found = shelf.classes(file)
            pages += found
            skipped += [] if found else [file]
        if len(pages) == before:
            raise BuildError(f"{path} holds no JavaCPP API page or source.\n{ACCEPTED}")
    whole = [completed(page, shelf.relative) for page in pages]
    return Inputs(whole, skipped if any(path.is_dir() for path in paths) else None)


def _files(folder: Path) -> Iterator[Path]:
    def refuse(error: OSError) -> None:
        raise BuildError(f"cannot read {error.filename}: {error.strerror}")

    for root, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(root, name) for name in sorted(names) if not name.startswith("."))


class _Shelf:
    """Every type that has been read, with its file."""

    def __init__(self) -> None:
        self._types: dict[Path, list[Page]] = {}
        self._homes: dict[int, Path] = {}
        self._named: defaultdict[str, list[Page]] = defaultdict(list)

    def classes(self, path: Path) -> list[Page]:
        types = self._load(path)
        if classes := [page for page in types if page.kind is not Kind.OTHER]:
            return classes
        raise NoClassError(path, f"{types[0].name} is a preset or plain Java, and binds no C++")

    def relative(self, page: Page, name: str) -> Page | None:
        """The nearest type of this name. Like javac, it also looks for a file of that name beside the page's."""
        home = self._homes[id(page)]
        beside = home.with_name(name + home.suffix)
        if beside.is_file():
            with suppress(NoClassError):
                self._load(beside)
        known = self._named[name.rpartition(".")[2]]
        named = (each for each in known if each is not page and f".{each.name}".endswith(f".{name}"))

        def distance(other: Page) -> tuple[bool, ...]:
            path = self._homes[id(other)]
            return path != home, path != beside, other.package != page.package, path.parent != home.parent

        return min(named, key=distance, default=None)

    def _load(self, path: Path) -> list[Page]:
        if path not in self._types:
            self._types[path] = _read(path)
            for page in self._types[path]:
                self._homes[id(page)] = path
                self._named[page.name.rpartition(".")[2]].append(page)
        return self._types[path]


def _read(path: Path) -> list[Page]:
    """A download may have any name, so what the suffix leaves open the content decides."""
    suffix = path.suffix.lower()
    data = contents(path)
    try:
        if suffix in (*_HTML, *_ARCHIVES) or (suffix != ".java" and _HTML_START.search(data[:1024])):
            from generator._mirror import javadoc

            return javadoc.read_archive(path, data) if suffix in _ARCHIVES else javadoc.read_html(path, data)
        if suffix == ".java" or _JAVA_LINE.search(data):
            from generator._mirror import java

            return java.read_source(path, data)
    except ModuleNotFoundError as error:
        if error.name not in _PARSERS:
            raise
        cure = "pip install 'cxxmirror[mirror]', or pip install '.[mirror]' in a clone"
        raise BuildError(f"reading {path} needs {error.name}, one of the parsers for HTML and Java: {cure}") from None
    return [read_text(path, data)]
