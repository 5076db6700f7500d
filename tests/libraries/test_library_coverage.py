"""How much of each library is bound with no preset."""

import pytest
from library_support import LIBRARIES, without_preset

from support import report_of

# What the library does not define, and C's variadics, do not count.
NOT_COUNTED = {"does_not_link", "deleted", "variadic"}


def coverage(name):
    own = LIBRARIES[name].header.partition("/")[0]
    counted = [
        each
        for each in report_of(without_preset(name))["declarations"]
        if each["kind"] in ("function", "method", "constructor")
        and each["header"].startswith(own)
        and each.get("reason") not in NOT_COUNTED
    ]
    return counted, [each["name"] for each in counted if each["status"] != "bound"]


@pytest.mark.parametrize("name", LIBRARIES)
def test_nearly_every_function_is_bound(name):
    counted, missing = coverage(name)
    assert len(counted) > 100
    assert len(missing) <= 0.05 * len(counted), missing


def test_the_c_librarys_own_structures_stay_opaque():
    declarations = report_of(without_preset("tinyxml2"))["declarations"]
    bound = [each for each in declarations if each["status"] == "bound" and each["kind"] != "class"]
    assert [each["name"] for each in bound if each["header"] != "tinyxml2.h"] == []
