"""Finds a described library on this machine."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from generator._data import RUNTIME
from generator._errors import BuildError
from generator._model.library import Environment, Library
from generator._toolchain.compile_commands import compile_commands_flags
from generator._toolchain.compiler import describe_compiler, find_compiler
from generator._toolchain.dialect import dialect_of, known_to, refuse_impossible
from generator._toolchain.flags import (
    MACRO_OPTIONS,
    Flags,
    absolute,
    expanded,
    folders_of_variable,
    sort_flags,
    words_of_variable,
)
from generator._toolchain.headers import name_headers
from generator._toolchain.libraries import library_word, link_flags
from generator._toolchain.pkg_config import pkg_config_files, pkg_config_flags
from generator._toolchain.python_package import package_folder, package_version

_DEFAULT_STANDARD = "c++20"
_BEFORE_17 = re.compile(r"(?<=\+\+)(98|03|0x|11|1y|14)$")
_AFTER_17 = re.compile(r"\+\+2\w$")


def runtime_include_path() -> Path:
    return RUNTIME / "include"


def locate(library: Library) -> Environment:
    """Resolve the library's description against the compiler, the environment variables and the file system."""
    package = package_folder(library.python_package) if library.python_package else None
    compiler = find_compiler()
    sources = tuple(dict.fromkeys(map(absolute, library.sources)))
    for source in sources:
        if not source.is_file():
            raise BuildError(f"the source file {source} does not exist")

    own = sort_flags(compiler.arguments, Path.cwd())
    command = (compiler.program, *own.other)
    flags = _gather_flags(library, package, compiler.program, own)
    standard = f"-std={flags.standard}"
    version, system_paths = describe_compiler([*command, standard, *flags.other])
    flags.preprocessor = _with_search_variables(flags, system_paths)
    headers = name_headers(library.headers, flags, system_paths)
    flags.preprocessor += headers.added_paths

    link_paths = [*library.link_paths, *_inside(package, library.package_link_paths)]
    link_words = [
        *(f"-L{folder}" for folder in link_paths),
        *map(library_word, library.link),
        *pkg_config_flags(library.pkg_config, "--libs"),
        *_stated_link_words(library, []),
    ]
    return Environment(
        includes=headers.includes,
        headers=headers.files,
        preprocessor_flags=(standard, f"-I{runtime_include_path()}", *flags.preprocessor_words()),
        include_paths=tuple(dict.fromkeys(flags.search_paths())),
        system_paths=system_paths,
        compiler=command,
        compiler_version=version,
        launcher=compiler.launcher,
        compile_flags=tuple(flags.other),
        link_flags=link_flags(link_words, [*command, *flags.other]),
        sources=sources,
        package_version=package_version(library.python_package) if library.python_package else None,
        clashing_macros=_clashing_macros(flags),
        dialect=dialect_of(command, standard, flags.other),
        source_macros=tuple(_source_macros(flags)),
    )


def flag_files(library: Library) -> list[Path]:
    """The files that `locate` takes flags from, for a caller that wants to know when to locate again."""
    compiler = find_compiler()
    files = _gather_flags(library, None, compiler.program, sort_flags(compiler.arguments, Path.cwd())).files
    _stated_link_words(library, files)
    return [*files, *pkg_config_files(library.pkg_config)]


def _stated_link_words(library: Library, files: list[Path]) -> list[str]:
    return list(expanded([*library.link_flags, *words_of_variable("LDFLAGS")], Path.cwd(), files))


def _clashing_macros(flags: Flags) -> tuple[str, ...]:
    """Such as the N of -DN=4. Reserved names are left, since they configure the standard library."""
    text = "".join(each.read_text(encoding="utf-8") for each in runtime_include_path().rglob("*.[ch]*"))
    defined = {re.split(r"\W", value)[0] for option, value in flags.preprocessor if option == "-D"}
    return tuple(sorted(defined & set(re.findall(r"\b[A-Za-z]\w*", text))))


def _gather_flags(library: Library, package: Path | None, program: str, from_compiler: Flags) -> Flags:
    """Every source of flags, merged so that what the library states outranks what surrounds it."""
    here = Path.cwd()
    include_paths = [*library.include_paths, *_inside(package, library.package_include_paths)]
    stated = sort_flags(
        [*(f"-I{folder}" for folder in include_paths), *(f"-D{macro}" for macro in library.defines), *library.flags],
        here,
    )
    variables = sort_flags([*words_of_variable("CPPFLAGS"), *words_of_variable("CXXFLAGS")], here)
    packaged = sort_flags(pkg_config_flags(library.pkg_config, "--cflags"), here)
    recorded = Flags()
    if library.compile_commands:
        folders = [*stated.search_paths(), *variables.search_paths()]
        recorded = compile_commands_flags(library.compile_commands, library.sources, library.headers, folders)
        recorded.other = known_to([program, *from_compiler.other], recorded.other, str(library.compile_commands))

    others = (
        (str(library.compile_commands), recorded.other),
        ("pkg-config", packaged.other),
        ("CXXFLAGS or CPPFLAGS", variables.other),
        ("the library's `flags`", stated.other),
    )
    refuse_impossible([("CXX", from_compiler.other), *others])
    asked = {
        "--std or the library's `std`": library.std,
        "the library's `flags`": stated.standard,
        "CXXFLAGS or CPPFLAGS": variables.standard,
        "CXX": from_compiler.standard,
    }
    standards = (
        next((_usable(standard, origin) for origin, standard in asked.items() if standard), None),
        _BEFORE_17.sub("17", recorded.standard or ""),  # the shim itself needs C++17
        packaged.standard if _AFTER_17.search(packaged.standard or "") else None,  # a .pc file states a minimum
    )
    ranked = (stated, variables, from_compiler, recorded, packaged)

    def macros(entry: Flags) -> list[tuple[str, str]]:
        given = (entry if flags is recorded else flags for flags in reversed(ranked))
        return [pair for flags in given for pair in flags.preprocessor if pair[0] in MACRO_OPTIONS]

    # The first include path wins, but the last definition does.
    paths = [pair for flags in ranked for pair in flags.preprocessor if pair[0] not in MACRO_OPTIONS]
    return Flags(
        standard=next(filter(None, standards), _DEFAULT_STANDARD),
        preprocessor=[*macros(recorded), *dict.fromkeys(paths)],
        other=[word for _, words in others for word in words],
        files=[file for flags in ranked for file in flags.files],
        of_sources={source: Flags(preprocessor=macros(entry)) for source, entry in recorded.of_sources.items()},
    )


def _source_macros(flags: Flags) -> Iterator[tuple[str, str]]:
    """What takes each source from the joined definitions back to those of its own compile command."""
    joined = flags.macros()
    for source, own in flags.of_sources.items():
        wanted = own.macros()
        for name in (name for name, word in joined.items() if wanted.get(name) != word):
            yield from ((str(source), word) for word in (f"-U{name}", wanted.get(name)) if word)


def _usable(standard: str, origin: str) -> str:
    if "++" not in standard or _BEFORE_17.search(standard):
        raise BuildError(
            f"the standard {standard}, from {origin}, cannot be honoured: the shim needs C++17 or later. "
            'Give --std c++17, or `std = "c++17"` under [library].'
        )
    return standard


def _with_search_variables(flags: Flags, system_paths: Sequence[Path]) -> list[tuple[str, str]]:
    """The preprocessor's flags, with the folders of CPATH and CPLUS_INCLUDE_PATH where the compiler has them.

    libclang would search CPATH too late. And the compiler runs in another folder, where a relative one means nothing.
    """
    early, late = ({each.resolve() for each in folders_of_variable(name)} for name in ("CPATH", "CPLUS_INCLUDE_PATH"))
    given = {each.resolve() for each in flags.search_paths("-I", "-isystem")}
    # One that is also the compiler's own, such as /usr/include, is further down the list and has to stay there.
    folders = [each for each in takewhile((early | late).__contains__, system_paths) if each not in given]
    return [
        *(("-isystem", str(each)) for each in folders if each in early),
        *flags.preprocessor,
        *(("-isystem", str(each)) for each in folders if each not in early),
    ]


def _inside(package: Path | None, names: tuple[str, ...]) -> list[Path]:
    if package is None:
        return []
    for name in names:
        if not (package / name).is_dir():
            raise BuildError(f"the Python package in {package} has no folder {name}")
    return [package / name for name in names]
