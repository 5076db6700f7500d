"""Runs random programs until one fails, and prints the shortest part of it that still does.

Programs run in child processes, so one that crashes is reported like any other.
"""

import argparse
import importlib
import os
import re
import sys
import tempfile
import time
import traceback
from itertools import count
from pathlib import Path
from random import Random

from stress.modelled.running import Disagreement, Run
from stress.modelled.statements import Writer

STATEMENTS = 80
PROGRAMS_IN_A_PROCESS = 100
SECONDS_TO_SHORTEN = 30


def in_child(work):
    """Returns how it failed, or None."""
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        sys.stdout.flush()
        if not (child := os.fork()):
            os.dup2(errors.fileno(), 2)
            status = 1
            try:
                work()
                status = 0
            except Disagreement as disagreement:
                print(disagreement, file=sys.stderr)
            except BaseException:
                traceback.print_exc()
            finally:
                sys.stderr.flush()
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        errors.seek(0)
        return (errors.read().strip() or f"it ended with status {status}") if status else None


def kind_of(failure):
    """What stays the same when a program is shortened."""
    report = re.search(r"AddressSanitizer: [\w-]+", failure)
    return report[0] if report else re.sub(r"v?\d+", "", re.split(r"[:\n]", failure)[0])


class Tester:
    def __init__(self, package, style):
        self.package, self.style = package, style

    def run_random(self, seeds, log):
        """Each statement is logged before it runs."""
        for seed in seeds:
            run = Run(self.package, self.style)
            writer = Writer(Random(seed), run.world)
            os.ftruncate(log, os.lseek(log, 0, os.SEEK_SET))
            os.write(log, f"# {seed}\n".encode())
            for _ in range(STATEMENTS):
                if run.applies(statement := writer.statement()):
                    os.write(log, f"{statement}\n".encode())
                    run.step(statement)
            run.finish()

    def replay(self, statements):
        run = Run(self.package, self.style)
        for statement in filter(run.applies, statements):
            run.step(statement)
        run.finish()

    def shorten(self, statements, failure):
        deadline, size = time.monotonic() + SECONDS_TO_SHORTEN, max(len(statements) // 2, 1)
        while time.monotonic() < deadline:
            before = len(statements)
            for start in reversed(range(0, len(statements), size)):
                fewer = statements[:start] + statements[start + size :]
                found = in_child(lambda fewer=fewer: self.replay(fewer))
                if found and kind_of(found) == kind_of(failure):
                    statements, failure = fewer, found
            if size == 1 and len(statements) == before:
                break
            size = max(size // 2, 1)
        return statements, failure

    def search(self, seed, programs, seconds):
        """Returns the report of the first failure, or None."""
        deadline = time.monotonic() + seconds
        with tempfile.NamedTemporaryFile() as log:
            for first in count(0, PROGRAMS_IN_A_PROCESS):
                if first >= programs and time.monotonic() >= deadline:
                    print(f"{first} programs agreed with the model")
                    return None
                seeds = [f"{seed}/{each}" for each in range(first, first + PROGRAMS_IN_A_PROCESS)]
                if failure := in_child(lambda seeds=seeds: self.run_random(seeds, log.fileno())):
                    title, *statements = Path(log.name).read_text().splitlines()
                    statements, failure = self.shorten(statements, failure)
                    return "\n".join([f"{title}, in the {self.style} style", *statements, "", failure])


def main():
    parser = argparse.ArgumentParser(prog="python -m stress.modelled", description=__doc__)
    parser.add_argument("package", type=Path, help="the folder of a binding of modelled.hpp")
    parser.add_argument("style", choices=["python", "plain"])
    parser.add_argument("--seed", default="0")
    parser.add_argument("--programs", type=int, default=PROGRAMS_IN_A_PROCESS, help="run at least so many")
    parser.add_argument("--seconds", type=float, default=0, help="and for at least so long")
    parser.add_argument("--replay", type=Path, help="run the statements in this file instead")
    options = parser.parse_args()
    sys.path.insert(0, str(options.package.parent))
    tester = Tester(importlib.import_module(options.package.name), options.style)
    if options.replay:
        lines = (line.strip() for line in options.replay.read_text().splitlines())
        return in_child(lambda: tester.replay([line for line in lines if line and not line.startswith("#")]))
    return tester.search(options.seed, options.programs, options.seconds)


if __name__ == "__main__":
    sys.exit(main())
