"""The compiler's command line for each kind of file."""

from pathlib import Path

from generator._model.library import Environment
from generator._toolchain.flags import FILE_OPTIONS

PRELUDE = "prelude.hpp"
# Those of the shim's own flags that a header can notice.
SHIM_DIALECT = ("-O1", "-fPIC", "-pthread")

# With a section for each function and variable, the linker can drop exactly those that cannot link.
_COMMON = ("-w", "-pthread", "-ffunction-sections", "-fdata-sections", "-fno-plt")
_SHIM = ("-O1", "-fvisibility-inlines-hidden", "-ftemplate-backtrace-limit=0")
# With this heap, gcc compiles an ordinary shard without stopping to collect garbage.
_GCC = ("-fmax-errors=0", "-fno-diagnostics-show-caret", "--param=ggc-min-heapsize=262144")
_CLANG = ("-ferror-limit=0", "-fno-caret-diagnostics", "-fmacro-backtrace-limit=0")
# These follow the user's flags, since this stage has to read the messages and the objects' machine code.
_READABLE = ("-fdiagnostics-color=never", "-fmessage-length=0", "-fno-lto")
# So do these: Python looks the thunks up in a shared library, and instances share its static variables.
_LOADABLE = ("-fPIC", "-fvisibility=default")
_DISTRIBUTORS = ("distcc", "icecc")


class Commands:
    """Each command lacks only its output and depfile options."""

    def __init__(self, environment: Environment) -> None:
        self._environment = environment
        self._is_clang = "clang" in environment.compiler_version
        self.precompiled_prelude = PRELUDE + (".pch" if self._is_clang else ".gch")
        # Another machine has no precompiled header, and no cache keeps what clang compiles from one.
        launcher = environment.launcher
        self.gains_by_precompiling = not launcher or not (self._is_clang or Path(launcher[0]).name in _DISTRIBUTORS)

    def prelude(self) -> tuple[str, ...]:
        eager = ("-fpch-instantiate-templates",) if self._is_clang else ()
        return (*self._environment.compiler, *self._shim_flags(), *eager, "-x", "c++-header", "-c", PRELUDE)

    def shim(self, source: str, *, precompiled: bool) -> tuple[str, ...]:
        # gcc finds a precompiled header by itself, but leaves what is in it out of the depfile unless asked.
        # Asking crashes it under sccache, which makes the depfile in a run of its own.
        listing = () if self._environment.launcher else ("-fpch-deps",)
        prelude = ("-include-pch", self.precompiled_prelude) if self._is_clang else listing
        return self._compile(source, *self._shim_flags(), *(prelude if precompiled else ()), "-x", "c++")

    def support(self, source: Path) -> tuple[str, ...]:
        undefined = (f"-U{macro}" for macro in self._environment.clashing_macros)
        # The standard headers are smaller in C++17, with the same binary interface. A forced one may need more.
        flags = self._shim_flags()
        standard = () if any(each.startswith(FILE_OPTIONS) for each in flags) else ("-std=gnu++17",)
        return self._compile(str(source), *flags, *standard, *undefined, "-x", "c++")

    def library_source(self, source: Path) -> tuple[str, ...]:
        flags = [*self._environment.preprocessor_flags, *self._environment.compile_flags]
        flags += (flag for file, flag in self._environment.source_macros if file == str(source))
        if source.suffix == ".c":
            flags = [*(flag for flag in flags if not flag.startswith("-std=")), "-x", "c"]
        return self._compile(str(source), "-O2", *_COMMON, *flags, *_LOADABLE, *_READABLE)

    def _shim_flags(self) -> tuple[str, ...]:
        particular = _CLANG if self._is_clang else _GCC
        environment = self._environment
        flags = (*environment.preprocessor_flags, *environment.compile_flags)
        if any(flag.startswith("-fsanitize=") and "address" in flag for flag in flags):
            # The sanitizer's table of globals refers to every virtual table, even those that cannot link.
            flags += ("-mllvm", "-asan-globals=0") if self._is_clang else ("--param=asan-globals=0",)
        return (*_SHIM, *_COMMON, *particular, *flags, *_LOADABLE, *_READABLE)

    def _compile(self, source: str, *flags: str) -> tuple[str, ...]:
        return (*self._environment.launcher, *self._environment.compiler, *flags, "-c", source)
