"""A package's place on disk, and the cache beside it."""

import os
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self

from cxxmirror._abi import RECIPE
from generator._errors import BuildError
from generator._toolchain.flags import absolute
from generator._toolchain.record import Record, Stamp, stamp_inputs, stamp_of
from generator._toolchain.staging import SHIM, carry_over, generated_files, write_package
from generator._toolchain.swap import FolderSwap

_MARK = "_cxxmirror.json"
# The clock that stamps files lags the real one by up to one tick of the kernel's.
_FILE_CLOCK_TICK_SECONDS = 0.011


class Workspace:
    """Exclusive use of the package `out/name` and of its cache, `scratch`, for the length of a `with`.

    The workspace's own files are in `scratch/workspace`; the rest of the cache is the caller's.
    """

    def __init__(self, out: Path, name: str) -> None:
        self.package = absolute(out) / name
        self.scratch = absolute(out) / ".cxxmirror" / name
        self._own = self.scratch / "workspace"
        self._record_file = self._own / "record.json"
        self._swap = FolderSwap(self.package, self._own)
        self._held = ExitStack()
        self.started_ns = 0

    def __enter__(self) -> Self:
        from filelock import FileLock

        with self._explaining_failure(), ExitStack() as held:
            self._own.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(self._own / "lock"))
            if not (ignore := self.scratch.parent / ".gitignore").exists():
                ignore.write_text("*\n")
            self._swap.recover()
            self._refuse_foreign_folder()
            self._swap.sweep()
            self._held = held.pop_all()
        self.started_ns = time.time_ns()
        time.sleep(_FILE_CLOCK_TICK_SECONDS)  # From here on, an edit is stamped later than the start.
        return self

    def __exit__(self, *exception: object) -> None:
        self._held.close()

    def is_current(self, key: str) -> bool:
        """Whether the last build had this key, and neither its inputs nor its results have changed."""
        record = Record.load(self._record_file)
        return record is not None and record.key == key and record.still_holds(self.package)

    def inputs(self) -> dict[str, Stamp]:
        """What the last build read."""
        record = Record.load(self._record_file)
        return record.inputs if record else {}

    def publish(self, files: Mapping[str, str | bytes], shim: Path, key: str, inputs: Iterable[Path]) -> None:
        """Replace the package, in one step, by these files, the shim, and whatever the user had added to it."""
        written = [*files, SHIM]
        with self._explaining_failure():
            self._refuse_foreign_folder()
            last = Record.load(self._record_file)
            ours = set(last.published) if last else generated_files(self.package, written)
            staged = self._swap.new_folder()
            try:
                write_package(staged, self.package, files, shim)
                carry_over(self.package, staged, ours | {SHIM, RECIPE, _MARK})
                published = {name: stamp_of(staged / name) for name in written}
                # If the build dies around the swap, the next one must know both versions' files as ours.
                Record(None, {}, dict.fromkeys([*ours, *written])).save(self._record_file)
                self._swap.install(staged)
                Record(key, stamp_inputs(inputs, self.started_ns), published).save(self._record_file)
            finally:
                self._swap.sweep()

    def _refuse_foreign_folder(self) -> None:
        package = self.package
        if not os.path.lexists(package):
            return
        if package.is_symlink() or not package.is_dir() or (any(package.iterdir()) and not (package / _MARK).exists()):
            raise BuildError(
                f"{package} exists and was not created by cxxmirror, so it is left as it is. "
                "Move it away, or choose another --out or --name."
            )

    @contextmanager
    def _explaining_failure(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise BuildError(f"cannot write the package {self.package}: {error}") from error
