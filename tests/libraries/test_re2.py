import gc

import pytest
from library_support import example_output, isolated, with_preset, without_preset

import cxxmirror
from cxxmirror import Out


@pytest.fixture
def re2():
    return with_preset("re2")


@pytest.fixture(params=[with_preset, without_preset])
def either(request):
    return request.param("re2")


@isolated
def test_match_takes_str_for_a_string_piece(either):
    pattern = either.RE2(r"(?P<word>\w+)\x00(\d+)")
    assert (pattern.ok(), dict(pattern.NamedCapturingGroups())) == (True, {"word": 1})
    assert pattern.Match("ab\x0012", 0, 5, either.RE2.ANCHOR_BOTH, None, 0)
    assert not pattern.Match("ab 12", 0, 5, either.RE2.ANCHOR_BOTH, None, 0)


@isolated
def test_replace_in_place(either):
    text = Out("a1 b22 é3")
    assert (either.RE2.Replace(text, r"\d+", "#"), text.value) == (True, "a# b22 é3")
    assert (either.RE2.GlobalReplace(text, either.RE2(r"(\d+)"), r"<\1>"), text.value) == (2, "a# b<22> é<3>")


@isolated
def test_options_and_errors(either):
    options = either.RE2.Options(either.RE2.Quiet)
    broken = either.RE2("(", options)
    assert (broken.ok(), broken.error_code()) == (False, either.RE2.ErrorMissingParen)
    options.set_case_sensitive(False)
    assert either.RE2("a", options).Match("A", 0, 1, either.RE2.UNANCHORED, None, 0)


@isolated
def test_a_string_piece_keeps_its_text(either):
    piece = either.StringPiece("ab" * int("400")).substr(1, 3)
    gc.collect()
    assert (str(piece), len(piece)) == ("bab", 3)


@isolated
def test_the_groups_of_a_match_keep_their_text(re2):
    groups = cxxmirror.array(re2.StringPiece, 2)
    assert re2.RE2(r"=(\d+)").Match("x" * int("900") + "=42", 0, 903, re2.RE2.UNANCHORED, groups, 2)
    gc.collect()
    assert str(groups.getPointer(1)) == "42"


@isolated
def test_full_and_partial_match(re2):
    assert (re2.RE2.FullMatch("abc", "b"), re2.RE2.PartialMatch("abc", "b")) == (False, True)


@isolated
def test_captures(re2):
    key, value = Out(), Out()
    assert re2.RE2.FullMatch("port=80", r"(\w+)=(\d+)", key, value)
    assert (key.value, value.value) == ("port", "80")
    assert (re2.RE2.PartialMatch("at 7 or 8", re2.RE2(r"(\d)"), value), value.value) == (True, "7")


@isolated
def test_find_and_consume(re2):
    rest, word, words = re2.StringPiece("one, two"), Out(), []
    while re2.RE2.FindAndConsume(rest, r"(\w+)", word):
        words.append(word.value)
    assert words == ["one", "two"]


@isolated
def test_mistakes_raise(re2):
    for mistake in (
        lambda: re2.RE2.Replace(None, "a", "b"),
        lambda: re2.RE2("(a)").Match("a", 0, 1, re2.RE2.UNANCHORED, None, 2),
        lambda: re2.RE2("(a)").Match("a", 0, 1, re2.RE2.UNANCHORED, re2.StringPiece(), 2),
        lambda: re2.StringPiece("a").remove_prefix(2),
    ):
        with pytest.raises((ValueError, IndexError)):
            mistake()


def test_the_example():
    assert example_output("re2_match", "re2") == ["port is 8080", "Has a digit: True", "2 changes: 25/12 and 01/01"]
