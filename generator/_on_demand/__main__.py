"""The worker. Its arguments are the descriptor of its connection to the program, and a folder for its own use."""

from __future__ import annotations

import gc
import os
import shutil
import signal
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path

from generator._errors import BuildError

_IDLE_SECONDS = 1800
_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # Most of what is read stays, so the usual 700 only costs time.


def main() -> None:
    try:
        from generator._on_demand.worker import Worker
    except BuildError as error:  # libclang is unusable. The program shows what this process printed last.
        sys.exit(str(error))
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    connection, scratch = Connection(int(sys.argv[1])), Path(sys.argv[2])
    worker = Worker(scratch, lambda stage: connection.send(("progress", stage)))
    with suppress(EOFError, ConnectionError):
        while connection.poll(_IDLE_SECONDS):
            connection.send(worker.reply(connection.recv()))
    # The program has gone, or has long had no use for this process. Compilers that still run end with it.
    shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()
