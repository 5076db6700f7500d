"""Real work: summing an attribute over a tree of XML elements. Run: python -m benchmarks.tree_walk"""

import sys

from benchmarks.pytorch import BACKENDS, numbers, run

WALK = """
import timeit
from xml.etree import ElementTree
from generated import tinyxml2

text = "<r>" + ('<g n="1">' + '<e n="2"/>' * 99 + "</g>") * 100 + "</r>"
document, tree = tinyxml2.XMLDocument(), ElementTree.fromstring(text)
document.Parse(text)

def ours(element):
    total, child = element.IntAttribute("n"), element.FirstChildElement()
    while child is not None:
        total, child = total + ours(child), child.NextSiblingElement()
    return total

def standard(element):
    total = int(element.get("n", 0))
    for child in element:
        total += standard(child)
    return total

walks = [lambda: ours(document.RootElement()), lambda: standard(tree)]
assert [walk() for walk in walks] == [19_900] * 2
print(*map(min, zip(*[[timeit.timeit(walk, number=1) * 1000 for walk in walks] for _ in range(15)])))
"""


def main() -> None:
    run(sys.executable, "-m", "generator", "build", "tinyxml2")
    for backend, environment in BACKENDS.items():
        ours, standard = numbers(WALK, **environment)
        print(f"10,001 elements, {backend} back end: {ours:.1f} ms; xml.etree: {standard:.1f} ms")


if __name__ == "__main__":
    main()
