"""`load` with an empty cache, beside a build of tinyxml2, and with a full one, beside an import."""

from __future__ import annotations

import shutil
from statistics import median

from benchmarks.templates.bench import HEADER, Bench

_COLD = {
    "nlohmann/json": "assert load('nlohmann/json.hpp', namespace='nlohmann').json.parse('[1, 2]').size() == 2",
    "glm": "glm = load('glm/glm.hpp', namespace='glm'); assert glm.length(glm.vec3(3, 4, 0)) == 5",
}
_TIMED = "start = now()\n{}\nresult = now() - start"
_LOAD = f"import cxxmirror\nsubject = cxxmirror.load({str(HEADER)!r}, namespace='subject')"
_NO_PROCESS = "sys.addaudithook(lambda event, _: event.startswith(('subprocess', 'os.fork', 'os.posix_')) and 1 / 0)\n"


def report(bench: Bench) -> None:
    tinyxml2 = bench.build("tinyxml2.h", "tinyxml2", "-l", "tinyxml2")
    print("| With an empty cache | s | Ratio (target 4) |\n|---|--:|--:|")
    print(f"| Building tinyxml2 | {tinyxml2:.1f} | |")
    for name, program in _COLD.items():
        shutil.rmtree(bench.cache, ignore_errors=True)
        seconds = bench.run(_TIMED.format(f"from cxxmirror import load\n{program}"))
        print(f"| `load` of {name}, and a first call | {seconds:.1f} | {seconds / tinyxml2:.2f} |")
    bench.run(_TIMED.format(_LOAD))
    programs = [_NO_PROCESS + _TIMED.format(each) for each in (_LOAD, "import subject")]
    _, *turns = ([bench.run(each, bare=True) for each in programs] for _ in range(31))
    loaded, imported = map(median, zip(*turns, strict=True))
    print(f"\n`load` of an unchanged header: {loaded * 1e3:.1f} ms, and no other process.")
    print(f"Importing its built package: {imported * 1e3:.1f} ms. Ratio: {loaded / imported:.2f} (target 2)")
