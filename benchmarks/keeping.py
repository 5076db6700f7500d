"""What a million rounds of an operation add to the process: python -m benchmarks.keeping [--rounds N] [--ctypes]

Each operation has a process of its own. The exit status is 1 if one grows it by 5 MB or more.
"""

import argparse
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.pytorch import BACKENDS, ROOT, Figure, numbers, run

OUT = ROOT / "build" / "benchmarks"
ROUNDS = {
    "A pointer field": "world.focus = m.Entity()",
    "A text field": "world.title = str(i)",
    "A setter of a pointer": "world.follow(m.Entity())",
    "A setter of a view": "world.rename(str(i))",
    "A struct of callbacks that is copied": "world.configure(m.Hooks(measure=lambda x: x))",
    "append, then clear": "world.picked.append(m.Entity()); world.picked.clear()",
    "An entry of a map": "world.by_id[i % 10] = m.Entity()",
    "A queue of structs with a pointer": "world.sprites.append(m.Sprite(m.Entity())); world.sprites.pop(0)",
    "A copy of an element": "sprite = copy.copy(world.sprites[0])",
    "A reference that is not stored": "world.update(m.Entity())",
    "A pointer that is not stored": "world.save(m.Writer())",
    "A buffer that is only filled": "world.read(bytearray(100))",
    "A function pointer that is only called": "m.apply(lambda x: x)",
    "A state that is made from the last": "state = m.State(state, m.Move())",
    "The better of a new object and the best": "best = m.better(m.Move(i), best)",
    "A result in a converted argument": "result = m.append([1, 2], i)",
    "A part of a part of a buffer": "image = image.row()",
}
PROGRAM = """
import array, copy, resource, sys, time
sys.path.insert(0, {out!r})
import rounds as m

def resident():
    with open("/proc/self/statm") as pages:
        return int(pages.read().split()[1]) * resource.getpagesize() / 2**20

def main():
    world, state, best, image = m.World(), m.State(), m.Move(0), m.Image(array.array("f", [0]))
    world.sprites, state.skin = [m.Sprite(m.Entity()) for _ in range(3)], m.Entity()
    for count in (1000, {rounds}):
        before, start = resident(), time.process_time()
        for i in range(count):
            {statement}
    print(resident() - before, (time.process_time() - start) / count * 1e9)

main()
"""


def figures(rounds: int, environment: dict[str, str]) -> Iterator[Figure]:
    header = ["--header", str(Path(__file__).with_suffix(".hpp")), "--name", "rounds", "--namespace", "rounds"]
    run(sys.executable, "-m", "generator", "build", *header, "--out", OUT)
    for label, statement in ROUNDS.items():
        growth, each = numbers(PROGRAM.format(out=str(OUT), rounds=rounds, statement=statement), **environment)
        yield Figure(label, growth, " MB", 5, f"{each:,.0f} ns a round")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=1_000_000)
    parser.add_argument("--ctypes", action="store_true", help="measure the other back end")
    arguments = parser.parse_args()
    missed = False
    for figure in figures(arguments.rounds, BACKENDS["ctypes" if arguments.ctypes else "default"]):
        print(figure, flush=True)
        missed |= figure.value >= figure.target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
