"""Python callables that C++ calls."""

import gc
import threading

from behaviour.helpers import raises


def test_callback_from_thread(javacpp_style):
    m = javacpp_style.callback_from_thread
    idents = []

    def job(i):
        idents.append(threading.get_ident())
        return i * 10

    class Counting(m.Task):
        def work(self):
            return job(5)

    assert m.fan_out(4, job) == 60
    assert m.run_elsewhere(Counting()) == 50
    assert m.run_elsewhere(m.Task()) == -1
    assert len(idents) == 5 and threading.get_ident() not in idents

    results = []
    b = m.Background(results.append)
    del b
    gc.collect()
    assert results == [42]


def test_exception_through_callback(javacpp_style):
    m = javacpp_style.exception_through_callback

    class Stop(Exception):
        pass

    seen = []

    def step(i):
        seen.append(i)
        if i == 2:
            raise Stop("at two")
        return i

    class Strict(m.Rule):
        def judge(self, v):
            raise Stop("judged")

    assert "at two" in str(raises(Stop, lambda: m.sum_over(5, step)))
    assert seen == [0, 1, 2]
    assert (m.Trace.unwound(), m.Trace.finished()) == (1, 0)
    raises(Stop, lambda: m.call_plain(step))
    raises(Stop, lambda: m.apply_rule(Strict()))

    assert "inner refusal" in str(raises(IndexError, lambda: m.sum_over(1, lambda i: m.refuse(i))))
    raises(TypeError, lambda: m.sum_over(1, lambda i: "not a number"))
    raises((OverflowError, TypeError), lambda: m.sum_over(1, lambda i: 2**40))
    assert m.sum_over(4, lambda i: i * i) == 14


def test_text_given_to_a_callback_ends_at_its_length(m):
    texts = []

    def note(text, _):
        texts.append(text)

    for feed in (
        m.feed,
        m.feed_unnamed,
        m.feed_some,
        m.feed_count,
        m.feed_total,
        m.feed_key,
        m.feed_message,
        m.feed_line,
        m.feed_file,
    ):
        feed(note)
    type("Mine", (m.Reader,), {"chunk": staticmethod(note)})().run()
    assert texts == ["a\0b", "ab", "abc", "hello", "hi", "a", "abcde", "abcdef", "abcdef", "abcd"]


def test_what_a_callback_returns_lasts_while_cpp_uses_it(m, items):
    before = m.Item.alive
    assert m.alive_while_read(lambda: [m.Item(), m.Item()]) == before + 2
    chosen = m.choose(lambda: m.Item("chosen"))
    assert (items(), chosen.name) == (1, "chosen")
    del chosen
    assert items() == 0


def test_a_span_is_lent_only_for_the_callback(m):
    lent = []
    assert m.fill(lambda cells: lent.append(cells) or cells.__setitem__(1, 5)) == 5
    raises(ValueError, lent[0].tolist)
