"""What a result or a receiver keeps alive."""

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


def test_a_collection_of_views_keeps_what_they_look_at(m):
    gc.collect()
    before = m.Document.alive
    matches = m.Document().select()
    assert m.Document.alive == before + 1 and [each.read() for each in matches] == [7]


def test_an_observer_given_by_reference_is_kept(m):
    subject, observer = m.Subject(), type("Mine", (m.Observer,), {"seen": lambda _: 5})()
    subject.attach(observer)
    watch = weakref.ref(observer)
    del observer
    assert watch() is not None and subject.fire() == 5


def test_a_view_keeps_its_text_and_data_stops_at_its_size(m):
    piece = m.Slice()
    piece.set("x" * 40 + "y" * 40)
    filler = [("z" * 80).encode() for _ in range(100)]
    assert piece.data() == "x" * 40 and filler


@pytest.mark.parametrize("setter", ["titled", "setText"])
def test_a_setter_with_a_result_keeps_its_text(m, setter):
    caption = m.Caption()
    getattr(caption, setter)("x" * 100)
    filler = [("z" * 100).encode() for _ in range(100)]
    assert caption.text == "x" * 100 and filler


def test_a_method_named_like_a_registration_keeps_its_observer(m, mine):
    host = m.Host()
    assert host.attach(mine()) and host.run() == 2


def test_a_filled_view_keeps_its_text_and_its_filler(m, items):
    token = m.Token()
    m.lex("x" * 100, token)
    filler = [("z" * 100).encode() for _ in range(100)]
    assert token.text == "x" * 100 and filler
    m.Lexer().next(token)
    assert (items(), token.text) == (1, "held by the lexer")
    m.Lexer().next(token)
    assert items() == 2
    del token
    assert items() == 0


def test_returned_reference_lifetime(javacpp_style):
    m = javacpp_style.returned_reference_lifetime

    def alive():
        gc.collect()
        return m.Car.alive()

    for get in (
        lambda: m.Car().wheel(),
        lambda: m.make_car().wheel_pointer(),
        lambda: m.make_car().spare(),
        lambda: m.Car().drive(1).drive(2).wheel(),
        lambda: m.fleet(1)[0].wheel(),
    ):
        w = get()
        assert alive() == 1 and w.psi() == 32
        del w
        assert alive() == 0

    odometer = m.Car().drive(15).odometer()
    assert alive() == 1 and odometer.get() == 15
    del odometer

    car = m.Car()
    car = car.drive(5)
    assert alive() == 1 and car.miles() == 5
    del car
    assert alive() == 0

    # Closing the owner either invalidates the reference or defers destruction.
    car = m.Car()
    w = car.wheel()
    car.close()
    raises(ValueError, car.miles)
    if alive() == 0:
        raises(ValueError, w.psi)
    else:
        assert w.psi() == 32
