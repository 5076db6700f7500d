"""Python subclasses of C++ classes."""

import gc
import weakref

import pytest

from behaviour.helpers import raises


@pytest.fixture
def mine(m):
    class Mine(m.Plugin):
        def run(self):
            return 2

        def describe(self, text):
            self.lent = text
            text.value = f"{text} and after"
            return True

    return Mine


def test_python_subclass_held_by_cpp(javacpp_style):
    m = javacpp_style.python_subclass_held_by_cpp

    class Echo(m.Tenor):
        def __init__(self, times):
            super().__init__()
            self.times = times

        def say(self, word):
            return word * self.times

        def volume(self):
            return super().volume() + 1

    class Silent(m.Voice):
        pass

    stage = m.Stage()
    for hand_over in (stage.share, stage.adopt):
        voice = Echo(3)
        watch = weakref.ref(voice)
        hand_over(voice)
        del voice
        gc.collect()
        assert stage.perform() == "lalala62"
        stage.clear()
        gc.collect()
        assert watch() is None

    # A pure virtual left unimplemented raises, at construction or at the call.
    raises(Exception, lambda: (stage.share(Silent()), stage.perform()))


def test_closing_a_subclass_waits_for_its_shared_pointer(m, mine):
    host = m.Host()
    with mine() as plugin:
        host.share(plugin)
    assert host.run() == 2


def test_an_override_can_change_a_string_only_while_it_runs(m, mine):
    plugin = mine()
    assert (m.described(plugin), plugin.lent) == ("before and after", "before")
    raises(ValueError, setattr, plugin.lent, "value", "late")


def test_a_subclass_cannot_have_two_cpp_halves(m):
    assert "only one C++ half" in str(raises(TypeError, type, "Both", (m.Plugin, m.Timer), {}))
