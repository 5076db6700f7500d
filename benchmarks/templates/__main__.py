"""What instances on demand cost: python -m benchmarks.templates [first_use] [calls] [loading]"""

import sys
import tempfile
from pathlib import Path

from benchmarks.templates import calls, first_use, loading
from benchmarks.templates.bench import HEADER, Bench

MEASURES = {"first_use": first_use.report, "calls": calls.report, "loading": loading.report}


def main() -> None:
    if unknown := set(sys.argv[1:]) - MEASURES.keys():
        raise SystemExit(f"There is no measure {', '.join(unknown)}. Choose from {', '.join(MEASURES)}.")
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(Path(folder))
        bench.build(HEADER, "subject", "--style", "plain")
        for name in sys.argv[1:] or MEASURES:
            MEASURES[name](bench)
            print(flush=True)


if __name__ == "__main__":
    main()
