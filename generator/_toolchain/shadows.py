"""Where a new file would take the place of a header or a library that a build has read."""

import functools
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from generator._model.library import Environment
from generator._toolchain.flags import sort_flags
from generator._toolchain.record import AbsentPath

_QUOTED = re.compile(rb'include[ \t]*"([^"\n]+)"')
_ASKED_FOR = re.compile(rb'__has_include(?:_next)?\s*\(\s*[<"]([^<>"\n]+)[>"]')
_BINARY = re.compile(r"\.(a|o|so(\.\d+)*)$")
# Only an upgrade of the compiler adds to these, and that changes the environment.
_COMPILERS_OWN = re.compile(r"/include/(.*/)?c\+\+/|/lib\w*/(gcc|clang)/")


def shadowing_paths(included: Iterable[str | Path], environment: Environment) -> list[Path]:
    """Further inputs of a build that read these files. Most are an `AbsentPath`, which has to stay absent."""
    search = HeaderSearch(environment)
    places = {*search.rivals(map(str, included)), *_rival_libraries(environment)}
    exists = functools.cache(os.path.exists)
    inputs: dict[str, type[Path]] = {}
    for folder, name in places:
        # A folder that is missing stands for all the files that it might come to hold.
        missing = next((path for path in _steps(folder, name) if not exists(path)), None)
        if missing:
            inputs[missing] = AbsentPath
        elif os.path.isfile(file := os.path.join(folder, name)):
            inputs[file] = Path
    return [kind(path) for path, kind in sorted(inputs.items())]


class HeaderSearch:
    """It remembers what it has seen on disk, so it serves one moment of one build."""

    def __init__(self, environment: Environment) -> None:
        flags = sort_flags(environment.preprocessor_flags, Path("/"))
        before, after = flags.search_paths("-iquote", "-I", "-isystem"), flags.search_paths("-idirafter")
        self._folders = [str(each) for each in (*before, *environment.system_paths, *after)]
        self._may_grow = [each for each in dict.fromkeys(self._folders) if not _COMPILERS_OWN.search(each + "/")]
        self._real = functools.cache(os.path.realpath)
        self._is_file = functools.cache(os.path.isfile)
        self._mentions = functools.cache(_mentions)
        self._places = functools.cache(self._places_of)
        self._earlier = {
            os.path.join(spelling, ""): [
                each for each in self._may_grow if each in self._folders[:at] and each != folder
            ]
            for at, folder in enumerate(self._folders)
            for spelling in (folder, self._real(folder))
        }

    def rivals(self, included: Iterable[str]) -> set[tuple[str, str]]:
        """Each folder and name that the compiler may have tried in vain, before it found one of these files."""
        files = {each for each in included if os.path.isabs(each) and not _BINARY.search(each)}
        names = {name for file in files for _, name in self._places(file)}
        found = set()
        for file in files:
            found |= {(folder, name) for root, name in self._places(file) for folder in self._earlier[root]}
            quoted, asked_for = self._mentions(file)
            beside = [] if _COMPILERS_OWN.search(file) else [os.path.dirname(file)]
            found |= {(folder, name) for name in quoted if os.path.normpath(name) in names for folder in beside}
            found |= {(folder, name) for name in asked_for for folder in (*beside, *self._may_grow)}
        read = {self._in_real_folder(each) for each in files}
        return {each for each in found if self._in_real_folder(os.path.join(*each)) not in read}

    def newest_rival(self, included: Iterable[str]) -> int:
        """When the last of those that now exist came to its place. It may have come with its folder."""
        present = (each for each in self.rivals(included) if self._is_file(os.path.join(*each)))
        return max((os.lstat(path).st_ctime_ns for each in present for path in _steps(*each)), default=0)

    def _in_real_folder(self, file: str) -> str:
        folder, _, name = file.rpartition("/")
        return f"{self._real(folder)}/{name}"

    def _places_of(self, file: str) -> set[tuple[str, str]]:
        """Each searched folder that holds it, with its name from there."""
        spellings = (os.path.normpath(file), self._in_real_folder(file))
        return {(root, each[len(root) :]) for each in spellings for root in self._earlier if each.startswith(root)}


def _mentions(file: str) -> tuple[list[str], list[str]]:
    """The names that it includes in quotes, and those that it tests with `__has_include`."""
    try:
        text = Path(file).read_bytes()
    except OSError:
        return [], []
    return [*map(os.fsdecode, _QUOTED.findall(text))], [*map(os.fsdecode, _ASKED_FOR.findall(text))]


def _steps(folder: str, name: str) -> Iterator[str]:
    yield folder
    for part in name.split("/"):
        yield (folder := os.path.join(folder, part))


def _rival_libraries(environment: Environment) -> Iterator[tuple[str, str]]:
    folders = [word[2:] for word in environment.link_flags if word.startswith("-L")]
    for name in (word[2:] for word in environment.link_flags if word.startswith("-l")):
        files = [name[1:]] if name.startswith(":") else [f"lib{name}.so", f"lib{name}.a"]
        for place in ((folder, file) for folder in folders for file in files):
            if os.path.isfile(os.path.join(*place)):
                break
            yield place
