"""What the compiler's flags do to the meaning of a header, so that libclang can be made to agree."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace

from generator._errors import BuildError
from generator._model.library import Dialect, Environment
from generator._toolchain.commands import SHIM_DIALECT
from generator._toolchain.flags import options_in
from generator._toolchain.tools import output_of, run

# These change the language or a layout, so libclang needs the flag itself.
_LANGUAGE = re.compile(
    r"-f(no-)?(short-enums|(un)?signed-char|char8_t|ms-(extensions|compatibility)|declspec|blocks|gnu-keywords|asm"
    r"|operator-names|dollars-in-identifiers|sized-deallocation|aligned-(new|allocation)|new-alignment|coroutines"
    r"|lax-vector-conversions|enable-matrix|experimental-library|wrapv|trigraphs|clang-abi-compat|gnuc-version"
    r"|(template|constexpr|bracket)-depth|constexpr-steps)(=.*|-\d+)?|-trigraphs|-O.*"
    r"|-m(?!llvm|(no-)?(omit-leaf|retpoline|indirect-branch|function-return|branches-within|outline$|relax|incremental"
    r"|speculative|tls-dialect|fentry|record-mcount|nop-mcount|cmodel|tune|stack-protector|harden-sls)).+"
)
# These act on a header only through the macros that they define, or through the compiler's search list.
_INDIRECT = re.compile(
    r"-f(no-)?(openmp(-simd)?|openacc|fast-math|finite-math-only|math-errno|unsafe-math-optimizations|signed-zeros"
    r"|trapping-math|associative-math|reciprocal-math|rounding-math|signaling-nans|fp-contract|fp-model|abi-version)"
    r"(=.*)?|-pthread|-stdlib=libc\+\+|--sysroot=.*"
)
_CLANGS_OWN = re.compile(r"-f(no-)?sanitize=.*|--target=.*")
_OLDER_LAYOUT = "-fclang-abi-compat=15"
_USES_PADDING = """
struct Base_ { Base_() = default; int a_; char b_; };
struct Derived_ : Base_ { char c_; };
static_assert(sizeof(Derived_) == sizeof(Base_));
"""
# A compiler that is older than a standard has a provisional number for it in __cplusplus.
_SETTLED_STANDARD = re.compile(r".*\+\+(17|1z|20|2a)")
_DEFINITION = re.compile(r"^#define (\w+) ?(.*)$", re.M)

_STANDARD_LIBRARY = "the C++ standard library was compiled without it"
_UNKNOWN_TO_LIBCLANG = "libclang has nothing like it, and would read the headers wrongly"
# Each row has the flags, those that undo them, and the reason.
_REFUSED = (
    ("-fno-exceptions", "-fexceptions", "the shim carries errors as exceptions"),
    ("-fno-rtti", "-frtti", "the shim needs run-time type information"),
    ("-m(16|32|x32)|-mabi=ilp32", "-m64|-mabi=lp64", "this Python cannot load such code"),
    ("-mabi=ms", "-mabi=sysv", "Python calls the shim by the system's convention"),
    ("-fshort-wchar", "-fno-short-wchar", _STANDARD_LIBRARY),
    ("-mlong-double-(64|128)", "-mlong-double-80", _STANDARD_LIBRARY),
    (
        "-fpack-struct(=[124])?",
        r"-fno-pack-struct|-fpack-struct=\d+",
        f"{_STANDARD_LIBRARY}. `#pragma pack` around your own structs does work",
    ),
    ("-fsingle-precision-constant", "-fno-single-precision-constant", _UNKNOWN_TO_LIBCLANG),
    ("-f(unsigned|no-signed)-bitfields", "-f(signed|no-unsigned)-bitfields", _UNKNOWN_TO_LIBCLANG),
    ("-fexec-charset=(?!(?i:utf-?8)$).*", "-fexec-charset=.*", "text crosses as UTF-8"),
    ("-fwide-exec-charset=(?!(?i:(utf-?32|ucs-?4)le)$).*", "-fwide-exec-charset=.*", _UNKNOWN_TO_LIBCLANG),
    (
        "-finput-charset=(?!(?i:utf-?8|(us-)?ascii)$).*",
        "-finput-charset=.*",
        "libclang reads headers as UTF-8. If only comments have other letters, add -finput-charset=UTF-8",
    ),
)
# A library that was built without these still works with a shim that has them.
_THE_SHIM_MAY_DIFFER = ("-fno-exceptions", "-fno-rtti")
_INDISPENSABLE = ("-stdlib=", "-march=", "-mcpu=")
_PACKING = re.compile(r"-fpack-struct=\d+|-fno-pack-struct")


def meaningful(words: Sequence[str]) -> list[str]:
    """Those flags of another build's command that decide what its headers mean."""
    patterns = (_LANGUAGE, _INDIRECT, *(re.compile(f"{flags}|{undoing}") for flags, undoing, _ in _REFUSED))
    options = (each for each in options_in(words) if each not in _THE_SHIM_MAY_DIFFER)
    return [each for each in options if any(pattern.fullmatch(each) for pattern in patterns)]


def known_to(compiler: Sequence[str], recorded: Sequence[str], origin: str) -> list[str]:
    """The other build may have had another compiler. What only that one knows is left out, unless it sets the ABI."""

    def accepts(*flags: str) -> bool:
        return run([*compiler, *flags, "-w", "-x", "c++", "-E", os.devnull]).returncode == 0

    if not recorded or accepts(*recorded) or not accepts():
        return list(recorded)
    known = [each for each in recorded if accepts(each)]
    if needed := next((each for each in recorded if each not in known and each.startswith(_INDISPENSABLE)), None):
        raise BuildError(
            f"the compiler flag {needed}, from {origin}, cannot be honoured: {compiler[0]} does not take it. "
            "Name that build's compiler in CXX."
        )
    return known


def refuse_impossible(flags: Sequence[tuple[str, Sequence[str]]]) -> None:
    """`flags` has each origin with its words, in the order that the compiler gets them."""
    given = [(origin, option) for origin, words in flags for option in options_in(words)]
    for refused, undoing, reason in _REFUSED:
        origin, last = next(
            (each for each in reversed(given) if re.fullmatch(f"{refused}|{undoing}", each[1])), ("", "")
        )
        if re.fullmatch(refused, last):
            raise BuildError(f"the compiler flag {last}, from {origin}, cannot be honoured: {reason}.")


def dialect_of(compiler: Sequence[str], standard: str, flags: Sequence[str]) -> Dialect:
    """The compiler itself says which macros the flags change, so a flag that only it knows is covered too."""
    program, *words = (*compiler, *flags)
    always = (*SHIM_DIALECT, *_abi_flags([*compiler, standard, *flags]))
    is_settled = _SETTLED_STANDARD.fullmatch(standard)
    if is_settled and not words:
        return Dialect(flags=always)
    # A wrapper's first arguments, as in `zig c++`, are part of the program.
    count = next((at for at, word in enumerate(compiler[1:]) if word.startswith("-")), len(compiler) - 1)
    plain = _macros([program, *words[:count], standard, *SHIM_DIALECT])
    flagged = _macros([*compiler, standard, *SHIM_DIALECT, *flags, "-fPIC"])
    # To claim a feature of the language for libclang would not give it that feature.
    changed = {name: value for name, value in flagged.items() if plain.get(name) != value and "__cpp_" not in name}
    if not is_settled:
        changed["__cplusplus"] = flagged["__cplusplus"]
    patterns = (_LANGUAGE, _PACKING, _CLANGS_OWN) if "__clang__" in plain else (_LANGUAGE, _PACKING)
    return Dialect(
        flags=(*always, *(each for each in options_in(words) if any(p.fullmatch(each) for p in patterns))),
        macro_flags=(
            *(f"-U{name}" for name in sorted({*changed, *(plain.keys() - flagged.keys())})),
            *(f"-D{name}={value}" for name, value in sorted(changed.items())),
        ),
        macros=tuple(sorted(flagged)),
    )


def with_other_layout(environment: Environment) -> Environment:
    """Clang has two rules for the padding of a base. That of g++ lies between them, so a library may need either."""
    dialect = environment.dialect or Dialect()
    others = tuple(each for each in dialect.flags if each != _OLDER_LAYOUT)
    flags = others if _OLDER_LAYOUT in dialect.flags else (_OLDER_LAYOUT, *others)
    return replace(environment, dialect=replace(dialect, flags=flags))


def _abi_flags(command: Sequence[str]) -> tuple[str, ...]:
    """Clang before 16, and g++ from C++20 on, let a class use the padding of a base with a defaulted constructor."""
    uses_padding = run([*command, "-w", "-fsyntax-only", "-x", "c++", "-"], stdin=_USES_PADDING).returncode == 0
    return (_OLDER_LAYOUT,) if uses_padding else ()


def _macros(command: Sequence[str]) -> dict[str, str]:
    listing = output_of([*command, "-w", "-x", "c++", "-dM", "-E", os.devnull], "cannot list the compiler's macros")
    return {name: value for name, value in _DEFINITION.findall(listing) if f"#define {name}(" not in listing}
