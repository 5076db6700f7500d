"""Random changes of pointers: whatever one of them leads to is alive, and nothing is once they are all gone."""

import copy
import gc
import random

import pytest

from behaviour.helpers import HEADERS, alive, bind

# In these, `a` and `b` are worlds, and `i` is an index. `item`, `sprite` and `label` give a new or a held one.
STEPS = """
a.focus = item(); a.focus = b.focus; a.focus = None; a.pair[i % 2] = item(); a.maybe = item(); a.reset()
a.sprite = sprite(); a.sprite.item = item(); a.sprite = b.sprite; a.named[str(i)] = item(); a.named.clear()
a.picked.append(item()); a.picked.insert(0, item()); a.picked = b.picked; a.picked = [item(), item()]
a.picked += b.picked[:2]; a.picked[i] = item(); a.picked[i] = b.picked[0]; del a.picked[i:]; a.picked.reverse()
a.marked.add(item()); a.marked.clear(); a.sprites.append(sprite()); a.sprites.insert(0, sprite())
a.sprites[i] = sprite(); a.sprites[i].item = item(); a.sprites = b.sprites; del a.sprites[:i]; a.sprites.reverse()
a.labels.append(label()); a.labels.insert(0, label()); a.labels[i].item = item(); a.labels[i] = b.labels[0]
a.labels.clear(); a.labels = b.labels[:]; a.labels.sort(key=m.Label.read); a.add(label())
items.append(a.focus); items.append(a.picked[i]); items.append(a.picked.pop()); items.append(a.labels[i].item)
sprites.append(a.sprites.pop(i)); sprites.append(copy.copy(a.sprites[i])); sprites.append(a.sprites[i])
labels.append(a.labels.pop(i)); labels.append(copy.copy(a.labels[i])); labels.append(a.labels[i])
labels.append(label()); labels[i].item = item(); sprites[i].item = item(); items.clear(); sprites.clear()
labels.clear(); worlds[i % 2] = copy.copy(a); worlds[i % 2] = m.World(); universe.worlds.reverse()
universe.worlds[i % 2] = a; universe.worlds.append(b); del universe.worlds[2:]
"""
CODE = [compile(each.strip(), each.strip(), "exec") for each in STEPS.strip().replace("\n", ";").split(";")]


def play(m, chance):
    items, sprites, labels = [], [], []
    worlds, universe = [m.World(), m.World()], m.Universe([m.World(), m.World()])

    def item():
        return chance.choice([*filter(None, items), m.Item(5)])

    def sprite():
        return chance.choice([*sprites, m.Sprite(item())])

    def label():
        return chance.choice([*labels, m.Label(item())])

    names = {**locals(), "copy": copy}
    for _ in range(150):
        names["a"], names["b"] = chance.choices([*worlds, *universe.worlds[:2]], k=2)
        names["i"], step = chance.randrange(3), chance.choice(CODE)
        try:
            exec(step, names)
        except IndexError:
            continue
        # An element ends when the world that it is in is assigned to.
        sprites[:], labels[:] = ([each for each in held if not each.isNull()] for held in (sprites, labels))
        found = [*items, *sprites, *labels]
        for world in (*worlds, *universe.worlds):
            found += [world.focus, *world.pair, *world.picked, *world.marked, *world.named.values()]
            found += [*world.sprites, *world.labels, *([world.sprite] if world.sprite.item else [])]
        assert {each.read() for each in found if each is not None} <= {5}, step.co_filename
        del found, world
    names.clear()


@pytest.mark.parametrize("seed", range(8))
def test_random_changes(seed):
    m = bind("keeping", "--source", HEADERS / "keeping.cpp")
    before = alive(m.Item)
    play(m, random.Random(seed))
    gc.collect()
    assert m.Item.alive == before
