"""Links the shim, leaving out the thunks that need a symbol which nothing defines."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from subprocess import CompletedProcess

from generator._errors import BuildError
from generator._model.library import Environment
from generator._toolchain import statics
from generator._toolchain.flags import absolute
from generator._toolchain.references import ReferenceGraph
from generator._toolchain.tools import excerpt, output_of, run

_DISCARD_SCRIPT = "discarded.map"
_DEPENDENCIES = "trial.d"
_ATTACH = "cxxmirror_attach"  # No package loads without it.
_LARGEST_HASHED_LIBRARY = 32 << 20
# As GNU ld and gold, then lld and mold, word it.
_UNDEFINED = re.compile(
    r"(?:undefined reference to|hidden symbol|undefined symbol) [`']([^'\s]+)'|undefined (?:\w+ )?symbol: (\S+)"
)
# clang leaves a sanitizer's runtime to the program that loads the library.
_SANITIZER_SYMBOL = re.compile(r"__(?:(?:a|hwa|l|m|t|ub|df)san|sanitizer|sancov)_")
_DEFINITION = re.compile(r"^(.*): (?:shared )?definition of (\w+)", re.M)
_C_LIBRARY = re.compile(r"/lib[cm]\.so")
_ARCHIVE_MEMBER = re.compile(r"\((.+\.a)\).*|(.+\.a)\(.*\)")
_COMPILER_ARCHIVES = ("libgcc", "libclang_rt.", "libc_nonshared.")
# At link time these add code that changes the arithmetic of the whole process as the shim loads.
_PROCESS_WIDE = re.compile(r"-ffast-math|-Ofast|-funsafe-math-optimizations|-ffp-model=fast|-mpc(32|64|80)")
_DEBUG_FLAG = re.compile(r"-g([1-3]|gdb[1-3]?|dwarf.*|line-tables-only)?")


class Linker:
    """Links objects in `folder`. `library_objects` are those of the user's sources, which are kept whole.

    The `hidden` symbols are not exported.
    """

    def __init__(
        self,
        environment: Environment,
        folder: Path,
        shim_objects: Sequence[str],
        library_objects: Sequence[str],
        hidden: Collection[str] = (),
    ) -> None:
        self._environment = environment
        self._folder = folder
        self._objects = [*shim_objects, *library_objects]
        self._library_objects = frozenset(library_objects)
        self._hidden = frozenset(hidden)
        self._discarded: set[str] = set()
        self._nulled: set[str] = set()
        self._reporting = {f"-Wl,--dependency-file={_DEPENDENCIES}"}
        self.libraries: tuple[Path, ...] = ()

    def discard_unlinkable(self, thunks: Collection[str]) -> dict[str, str]:
        """Find the thunks that `link` has to leave out, each with a missing symbol that it needs."""
        missing = self._missing_symbols()
        if not missing:
            return {}
        archives = [str(f) for f in self.libraries if f.suffix == ".a" and not f.name.startswith(_COMPILER_ARCHIVES)]
        graph = ReferenceGraph(self._folder, [*self._objects, *archives])
        # The linker stops at some errors, such as a missing hidden symbol, so one round may not show them all.
        while True:
            causes = graph.symbols_reaching(missing)
            self._discarded = {symbol for symbol in causes if graph.strong_definer(symbol) not in self._library_objects}
            if _ATTACH in causes:
                raise BuildError(
                    f"the shim's own code needs {_demangle(missing)[causes[_ATTACH]]}, which nothing defines. "
                    "The compiler's flags and the linker's must name the same C++ standard library."
                )
            remaining = self._missing_symbols()
            if not remaining:
                readable = _demangle(missing)
                return {thunk: readable[causes[thunk]] for thunk in thunks if thunk in causes}
            if remaining <= missing and (unused := self._caught_only_by_discarded(remaining, graph) - self._nulled):
                self._nulled |= unused
            elif remaining <= missing:
                raise BuildError(
                    "a static initialiser or a source file needs symbols that nothing defines:\n"
                    + excerpt("\n".join(f"- {name}" for name in _demangle(remaining).values()))
                    + "\nName the library that defines them with -l, or their source file with --source."
                )
            missing |= remaining

    def _caught_only_by_discarded(self, symbols: Collection[str], graph: ReferenceGraph) -> set[str]:
        """lld and gold keep the exception table of a function that they drop, and so want the types that it catches."""
        return {
            each
            for each in symbols
            if each.startswith("_ZTI")
            and graph.symbols_reaching([each]).keys() <= self._discarded
            and not graph.is_used_at_load(each)
        }

    def links_without(self, symbols: Collection[str]) -> bool:
        self._discarded = set(symbols)
        if is_lacking := bool(self._missing_symbols()):
            self._discarded = set()
        return not is_lacking

    @property
    def discarded(self) -> frozenset[str]:
        return frozenset(self._discarded)

    def defined_in_c(self, names: Collection[str]) -> set[str]:
        """Those that a source file or a library defines under the plain name, the C library aside."""
        traces = [f"-Wl,-u,{name},-y,{name}" for name in names]
        result = run([*self._command("trial.so"), *traces], folder=self._folder)
        found = _DEFINITION.findall(result.stdout + result.stderr)
        return {name for file, name in found if not _C_LIBRARY.search(file)}

    def link(self, extra_object: str, output: str, soname: str) -> None:
        command = [*self._command(output), extra_object, *self._stripping(), f"-Wl,-soname,{soname}"]
        output_of(command, "the shim does not link", folder=self._folder)

    def trial(self) -> Path:
        """After `discard_unlinkable`: the shim with no soname. That has made it already, but with no debug data."""
        if not self._stripping() or not (self._folder / "trial.so").exists():
            output_of([*self._command("trial.so"), *self._stripping()], "the shim does not link", folder=self._folder)
        return self._folder / "trial.so"

    def isolate(self, build: str) -> None:
        """After `discard_unlinkable`: keep the static variables apart from those of any other build."""
        kept = statics.exported_by([*map(str, self.libraries)]) | self._discarded
        self._objects = statics.isolated(self._folder, self._objects, build, kept)

    def _stripping(self) -> list[str]:
        flags = (*self._environment.compiler, *self._environment.compile_flags, *self._environment.link_flags)
        return [] if any(map(_DEBUG_FLAG.fullmatch, flags)) else ["-s"]

    def digest(self) -> str:
        """A hash of the objects, the libraries and the flags that `link` uses."""
        files = [*(self._folder / name for name in self._objects), *self.libraries]
        return hashlib.sha256(repr([self._command(""), *map(_identity, files)]).encode()).hexdigest()[:16]

    def _missing_symbols(self) -> set[str]:
        """Try a link, and note the libraries that it reads."""
        result = self._try_link()
        self.libraries = _existing_files([*_traced(result.stdout), *_dependencies(self._folder / _DEPENDENCIES)])
        if result.returncode == 0:
            return set()
        undefined = {quoted or bare for quoted, bare in _UNDEFINED.findall(result.stderr)}
        if not undefined:
            readable = output_of(["c++filt"], "cannot demangle symbols", stdin=result.stderr)
            raise BuildError(f"the shim does not link:\n{excerpt(readable)}")
        return {symbol for symbol in undefined if not _SANITIZER_SYMBOL.match(symbol)}

    def _try_link(self) -> CompletedProcess[str]:
        (self._folder / _DEPENDENCIES).unlink(missing_ok=True)
        checks = ["-Wl,--no-undefined,--no-demangle,--trace", "-s", *sorted(self._reporting)]
        result = run([*self._command("trial.so"), *checks], folder=self._folder)
        # An old linker lists no dependencies, and lld stops at 20 errors unless it is told otherwise.
        reporting = {each for each in self._reporting if each.removeprefix("-Wl,") not in result.stderr}
        if "too many errors emitted" in result.stderr:
            reporting.add("-Wl,--error-limit=0")
        if reporting == self._reporting:
            return result
        self._reporting = reporting
        return self._try_link()

    def _command(self, output: str) -> list[str]:
        environment = self._environment
        command = [*environment.compiler, *environment.compile_flags, "-shared", "-pthread", "-o", output]
        # Unlike a RUNPATH, an RPATH also serves the libraries that the linked ones need in turn.
        command += [*self._objects, "-Wl,--gc-sections,--disable-new-dtags"]
        if self._discarded or self._hidden:
            # Once it is local, a symbol no longer keeps its section alive. All the others stay exported, so that
            # a singleton in a header is one object for the shim and the library.
            names = "".join(f'  "{symbol}";\n' for symbol in sorted(self._discarded | self._hidden | self._nulled))
            (self._folder / _DISCARD_SCRIPT).write_bytes(os.fsencode(f"{{ local:\n{names}}};\n"))
            command.append(f"-Wl,--version-script={_DISCARD_SCRIPT}")
        command += [f"-Wl,--defsym={symbol}=0" for symbol in sorted(self._nulled)]
        # A library that nothing refers to may still register things as it loads; archives may need each other.
        opening, closing = "-Wl,--push-state,--no-as-needed,--start-group", "-Wl,--end-group,--pop-state"
        return [
            each for each in (*command, opening, *environment.link_flags, closing) if not _PROCESS_WIDE.fullmatch(each)
        ]


def _identity(file: Path) -> object:
    status = file.stat()
    if ".so" in file.suffixes and status.st_size > _LARGEST_HASHED_LIBRARY:
        return status.st_size, status.st_mtime_ns
    with file.open("rb") as contents:
        return hashlib.file_digest(contents, "sha256").digest()


def _traced(trace: str) -> Iterator[str]:
    for line in trace.splitlines():
        name = line.removeprefix("trace: ")  # mold's
        member = _ARCHIVE_MEMBER.fullmatch(name)
        yield (member[1] or member[2]) if member else name


def _dependencies(file: Path) -> Iterator[str]:
    """A trace may leave out scripts, and archives that gave nothing. Only lld escapes the names here."""
    for line in os.fsdecode(file.read_bytes()).splitlines() if file.exists() else ():
        if line.endswith(":"):
            yield from (line[:-1], re.sub(r"\\([ #])|\$(\$)", r"\1\2", line[:-1]))


def _existing_files(names: Sequence[str]) -> tuple[Path, ...]:
    files = []
    for name in dict.fromkeys(names):
        if os.path.isabs(name) and os.path.isfile(name):
            # Only the folder is resolved: libx.so may come to link to another version.
            files.append(absolute(Path(name).parent.resolve() / Path(name).name))
    return tuple(dict.fromkeys(files))


def _demangle(symbols: Collection[str]) -> dict[str, str]:
    ordered = sorted(symbols)
    readable = output_of(["c++filt"], "cannot demangle symbols", stdin="\n".join(ordered) + "\n")
    return dict(zip(ordered, readable.splitlines(), strict=True))
