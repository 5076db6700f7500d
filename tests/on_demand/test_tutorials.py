"""What the first page of each library's tutorial does, through `load` and with no preset."""

import numpy as np
import pytest
from pytest import approx

from cxxmirror import Out, load
from libraries.library_support import require_header

pytestmark = pytest.mark.slow


def test_fmt():
    require_header("fmt/format.h", "libfmt-dev")
    fmt = load(["fmt/format.h", "fmt/ranges.h"], namespace="fmt", link="fmt")
    assert fmt.format("{1} of {0:.1f}", 2.25, "one") == "one of 2.2"
    assert fmt.format("{} and {}", [1, 2], fmt.join([3, 4], "+")) == "[1, 2] and 3+4"
    assert fmt.format("{boat} at {hour}", fmt.arg("boat", "Skua"), fmt.arg("hour", 9)) == "Skua at 9"
    with pytest.raises(fmt.format_error):
        fmt.format("{1:d} {0}", 2.25, "one")


def test_imath():
    require_header("Imath/ImathVec.h", "libimath-dev")
    imath = load(["Imath/ImathVec.h", "Imath/ImathMatrix.h"], namespace="Imath", pkg_config="Imath")
    point, move = imath.V3f(3, 4, 0), imath.M44f()
    move.translate(imath.V3f(1, 1, 1))
    assert (point.length(), str(point * move), imath.V3d(point).y) == (5, "(4 5 1)", 4)


def test_rapidjson():
    require_header("rapidjson/document.h", "rapidjson-dev")
    rj = load(["rapidjson/document.h", "rapidjson/writer.h"], namespace="rapidjson", std="c++17")
    document, text = rj.Document(), rj.StringBuffer()
    document.Parse('{"berths": [4], "depth": 2}')
    document["depth"].SetInt(document["depth"].GetInt() + 1)
    document["berths"].PushBack(8, document.GetAllocator())
    document.Accept(rj.Writer[rj.StringBuffer](text))
    assert text.GetString() == '{"berths":[4,8],"depth":3}' and document["depth"] == 3


def test_robin_map():
    require_header("tsl/robin_map.h", "robin-map-dev")
    fees = load("tsl/robin_map.h", namespace="tsl").robin_map[str, int]([("day", 30), ("week", 150)])
    fees["month"] = 500
    fees.erase("week")
    assert fees.insert(("year", 4000))[1] and fees.find("day").value() == 30
    assert sorted(fees) == [("day", 30), ("month", 500), ("year", 4000)] and "week" not in fees


def test_concurrentqueue():
    require_header("concurrentqueue/concurrentqueue.h", "libconcurrentqueue-dev")
    queue = load("concurrentqueue/concurrentqueue.h", namespace="moodycamel").ConcurrentQueue[int]()
    first, rest = Out(0), np.zeros(2, np.int32)
    assert queue.enqueue(25) and queue.enqueue_bulk([1, 2], 2) and queue.try_dequeue(first)
    assert (first.value, queue.try_dequeue_bulk(rest, 2), rest.tolist()) == (25, 2, [1, 2])


def test_nanoflann():
    require_header("nanoflann.hpp", "libnanoflann-dev")
    source = """
        struct Cloud {
            std::vector<std::array<double, 2>> points;
            size_t kdtree_get_point_count() const { return points.size(); }
            double kdtree_get_pt(size_t at, size_t axis) const { return points[at][axis]; }
            template <class Box> bool kdtree_get_bbox(Box&) const { return false; }
        };
    """
    m = load("nanoflann.hpp", source=source)
    cloud, flann = m.Cloud(), m.nanoflann
    cloud.points = np.arange(10.0).reshape(5, 2)
    tree = flann.KDTreeSingleIndexAdaptor[flann.L2_Simple_Adaptor[float, m.Cloud], m.Cloud, 2](2, cloud)
    nearest, distances = np.zeros(1, np.uint32), np.zeros(1)
    tree.knnSearch(np.array([4.0, 5.5]), 1, nearest, distances)
    assert (nearest[0], distances[0]) == (2, approx(0.25))
