"""Macros and constants."""


def test_a_macro_may_have_a_name_that_the_shim_uses(m):
    assert m.kFromFlag == 4


def test_a_macro_that_renames_a_function_can_be_called(m):
    assert m.sample_sum(1, b=2) == 3


def test_macros_and_constants(javacpp_style):
    m = javacpp_style.macros_and_constants
    assert javacpp_style.DEMO_TOP_BIT == 2**63 and javacpp_style.DEMO_MISSING == -1
    assert javacpp_style.DEMO_PERMS == 420 and javacpp_style.DEMO_MILLION == 1000000
    assert javacpp_style.DEMO_RATIO == 0.25
    assert javacpp_style.DEMO_BANNER == 'say "hi"\tC:\\new'
    assert m.kAllBits == 2**32 - 1 and m.kThird == 1.0 / 3.0 and m.kName == "demo"
    assert m.twice(4) == 8

    assert javacpp_style.DEMO_SHIFTED == 17
    assert javacpp_style.DEMO_HALF == 3

    w = m.Window()
    assert w.lowest() == -4
    assert w.clip(50) == 9
