"""Ordinary calls run wholly in the accelerator."""

import pytest


@pytest.mark.parametrize(
    "call",
    [
        "t.take_int(1), t.take_float(1), t.take_bool(True), t.take_char('a'), t.take_flag(t.High)",
        "t.take_text('é'), t.take_cstring(None), t.take_maybe(None), t.take_maybe(1), t.take_variant('a')",
        "t.take_shorts([1]), t.take_texts(['a']), t.take_points([point, 3]), t.take_any([1, 0.5])",
        "t.take_amount(0.5), t.defaults(1), t.defaults(b=1, a=2), t.Point(y=1), point + point, point.x",
        "box.corner(), box.peek(), t.stray(), t.take_animal(dog), t.take_shared(point), t.Link(link)",
        "t.take_map({'a': 1}), t.take_pair((1, 'a')), t.take_pairs([(1, 'a')]), t.take_out_short(out)",
        "t.take_doubles(reals), t.take_span(reals), t.take_floats([real]), t.take_int(whole), t.take_double(real)",
        "t.take_unique_of(True), t.take_shared_of(True), holder.aim(point), holder.cell()",
        "assert t.take_many_or_one(reals) == t.scale(reals, 2) == 1",
        "t.take_function(abs), t.lend(first)",
    ],
)
def test_common_calls_run_no_python_of_the_runtime(run_on, call):
    code = f"""
import sys, numpy, cxxmirror
reals, real, whole, out = numpy.ones(2), numpy.float32(1), numpy.int64(1), cxxmirror.Out(0)
holder = t.Link()
holder.fill_from(numpy.ones(1, "i"))
point, box, dog, link, first = t.Point(), t.Box(), t.Dog(), t.Link(), lambda point: 1
def calls():
    {call}
calls()
entered = set()
sys.setprofile(lambda frame, event, _: event == "call" and entered.add(frame.f_code.co_name))
calls()
sys.setprofile(None)
print(sorted(entered - {{"<lambda>"}}))
"""
    assert run_on("native", code) == "['calls']"
