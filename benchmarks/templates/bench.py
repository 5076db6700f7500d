"""What the measures share: a folder with its own cache, and programs that time themselves in new processes."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

HEADER = Path(__file__).with_name("subject.hpp").resolve()
# With no `site`, as in `calls/first_call.py`: an editable install's .pth file imports much that would then look free.
_START = "import json, sys\nfrom time import perf_counter as now\nsys.path += {folders!r}\n"


class Bench:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.cache = folder / "cache"

    def seconds(self, *command: object) -> float:
        start = time.perf_counter()
        subprocess.run([str(word) for word in command], cwd=self.folder, check=True, capture_output=True)
        return time.perf_counter() - start

    def build(self, header: object, name: str, *flags: str) -> float:
        names = ("--name", name, "--namespace", name, "--out", "out")
        return self.seconds(sys.executable, "-m", "generator", "build", "--header", header, *names, *flags)

    def run(self, program: str, *, bare: bool = False) -> Any:
        """The program leaves its figures in `result`. A `bare` one sees only the runtime and the built packages."""
        runtime = find_spec("cxxmirror")
        assert runtime is not None and runtime.origin is not None
        folders = [str(self.folder / "out"), str(Path(runtime.origin).parents[1])]
        start = _START.format(folders=folders)
        if bare:
            start = start.replace("json, ", "site, ") + f"sys.prefix = {sys.prefix!r}\n"
        text = f"{start}{program}\nimport json\nprint(json.dumps(result))"
        done = subprocess.run(
            [sys.executable, *(["-I", "-S"] if bare else []), "-c", text],
            cwd=self.folder,
            env=os.environ | {"CXXMIRROR_CACHE": str(self.cache)},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            raise SystemExit(f"{program}\n{done.stderr}")
        return json.loads(done.stdout.splitlines()[-1])
