"""A call that fails part of the way, or that Python code disturbs, destroys each object once on both back ends."""

from pathlib import Path

import pytest

from support import bind_preset

_PRELUDE = """
import hazards_binding as h
def attempt(call, *args, **kwargs):
    try:
        return call(*args, **kwargs)
    except Exception as error:
        return type(error).__name__
class One:
    def __init__(self, meddle):
        self.meddle = meddle
    def __index__(self):
        self.meddle()
        return 1
class Heir(h.Part):
    pass
"""


@pytest.fixture(params=["ctypes", "native"])
def run(request, run_on):
    bind_preset(Path(__file__).with_name("hazards.toml"), "hazards_binding")
    return lambda code: run_on(request.param, _PRELUDE + code).splitlines()


def _after(call, classes="h.Part, Heir"):
    """Prints how the call ends, what the part then weighs, and how many parts are alive before and after it goes."""
    return f"""
for kind in [{classes}]:
    part, others = kind(), []
    outcome = attempt(lambda: {call}), attempt(part.weight), h.Part.alive
    del part, others
    print(*outcome, h.Part.alive)
"""


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("h.checked_unique(part, 0)", "ValueError"),
        ("h.checked_moved(part, 0)", "ValueError"),
        ("h.checked_optional(part, 0)", "ValueError"),
        ("h.checked_list([part], 0)", "ValueError"),
        ("h.call_with(part, None)", "ValueError"),
        ("h.copy_after(part, [h.Brittle()])", "RuntimeError"),
    ],
)
def test_a_unique_pointer_that_the_thunk_has_loaded_is_gone(run, call, error):
    assert run(_after(call)) == [f"{error} ValueError 0 0"] * 2


@pytest.mark.parametrize("call", ["h.checked_raw(part, 0)", "h.checked_free(part, 0)"])
def test_a_refused_raw_pointer_stays_with_its_wrapper(run, call):
    assert run(_after(call)) == ["ValueError 7 1 0"] * 2


@pytest.mark.parametrize(
    "call",
    [
        "h.share_then_take(part, part)",
        "h.take_then_share(part, part)",
        "h.checked_unique(part, One(lambda: others.append(h.share(part))))",
        "h.checked_unique(part, One(part.__init__))",
    ],
)
def test_an_object_that_another_argument_shares_or_replaces_is_not_given(run, call):
    assert run(_after(call, "h.Part")) == ["ValueError 7 1 0"]


@pytest.mark.parametrize("meddle", ["part.close", "lambda: attempt(h.checked_free, part, 1)"])
@pytest.mark.parametrize("name", ["checked_unique", "checked_free"])
def test_an_object_that_a_later_argument_ends_is_not_given(run, name, meddle):
    assert run(_after(f"h.{name}(part, One({meddle}))", "h.Part")) == ["ValueError ValueError 0 0"]


def test_an_argument_is_kept_although_the_result_cannot_be_converted(run):
    code = """
rack = h.Rack()
print(attempt(rack.hold, h.Part()), h.Part.alive)
del rack
print(h.Part.alive)
"""
    assert run(code) == ["ValueError 1", "0"]


@pytest.mark.parametrize(
    ("call", "outcome"),
    [
        ("reader.read(h.Label('text'))", "text!"),
        ("h.read_with(reader, h.Label('text'))", "text!"),
        ("reader.share(h.Part())", "8"),
        ("reader.take(h.Part())", "8"),
        ("reader.pure(h.Label())", "NotImplementedError"),
    ],
)
def test_super_passes_its_arguments_whole_to_the_base(run, call, outcome):
    code = f"""
class Own(h.Reader):
    def read(self, label):
        return super().read(label) + "!"
    def share(self, part):
        return super().share(part) + 1
    def take(self, part):
        return super().take(part) + 1
    def pure(self, label):
        return super().pure(label)
reader = Own()
print(attempt(lambda: {call}), h.Part.alive)
"""
    assert run(code) == [f"{outcome} 0"]


def test_a_call_that_is_left_to_the_reference_still_bypasses_and_lends(run):
    """Only the reference can give away an object that was once shared."""
    code = """
def once_shared():
    h.share(part := h.Part())
    return part
class Greedy(h.Part):
    def absorb(self, other):
        calls.append(other)
        return super().absorb(other)
calls, shown = [], []
h.Shed().show(shown.append, once_shared())
print(Greedy().absorb(once_shared()), len(calls), attempt(shown[0].weight))
"""
    assert run(code) == ["7 1 7"]


def test_a_call_inside_a_callback_does_not_share_the_outer_loan(run):
    code = """
shown = []
def visit(part):
    h.show_temporary(shown.append)
    shown.append(part)
h.Shed().show(visit)
print(*(attempt(part.address) != 0 for part in shown))
"""
    assert run(code) == ["False True"]


def test_a_list_that_is_nested_without_end_raises(run):
    code = """
def nested(depth):
    tree = 1
    for _ in range(depth):
        tree = [tree]
    return tree
ring = []
ring.append([ring])
print(*(attempt(h.depth_of, tree) for tree in (ring, nested(100_000), nested(30))))
"""
    assert run(code) == ["RecursionError RecursionError 30"]


def test_more_keywords_than_the_stack_holds_raise(run):
    code = """
import threading
threading.stack_size(256 * 1024)
names = dict.fromkeys(map(str, range(100_000)))
threading.Thread(target=lambda: print(attempt(h.Part, **names))).start()
"""
    assert run(code) == ["TypeError"]
