"""A header that uses OpenCV's types, bound in the plain style with no preset."""

from pathlib import Path

import numpy as np
import pytest
from library_support import OPENCV, require

from cxxmirror import Out
from support import bind_header, report_of

pytestmark = pytest.mark.slow
IMAGE = np.arange(24, dtype="uint8").reshape(2, 4, 3)


@pytest.fixture(scope="module")
def package():
    require("imgproc")
    header = Path(__file__).with_name("uses_opencv.hpp")
    return bind_header(header, "--style", "plain", "--namespace", "uses_opencv", "-I", OPENCV, "-l", "opencv_core")


def test_only_the_classes_in_signatures_are_bound(package):
    bound = [each for each in report_of(package)["declarations"] if each["status"] == "bound"]
    classes = {each["python"].removeprefix("cv.") for each in bound if each["kind"] == "class"}
    assert classes == {"Filter", "Point2i", "Size2i", "Rect2i", "Scalar", "Range", "Vec3b", "Matx22d"}


def test_small_types_have_their_usual_names_and_members(package):
    cv = package.cv
    assert package.canvas(cv.Size(4, 2), cv.Scalar(1, 2, 3)).tolist() == [[[1, 2, 3]] * 4] * 2
    assert package.canvas(cv.Size(1, 1)).tolist() == [[[9, 9, 9]]]
    assert np.array_equal(package.cropped(IMAGE, cv.Rect(1, 0, 2, 1)), IMAGE[:1, 1:3])
    assert package.average(IMAGE)[1] == 11.5 and package.pixel(IMAGE, cv.Point(1, 0))[2] == 5
    assert package.length(cv.Range(2, 7)) == 5 and package.doubled(cv.Matx22d(1, 2, 3, 4))(1, 0) == 6


def test_a_vector_of_points_is_a_list(package):
    points = package.lit(np.uint8([[0, 1, 0], [0, 0, 1]]))
    assert [(each.x, each.y) for each in points] == [(1, 0), (2, 1)]
    assert package.around(points).br() == package.cv.Point(3, 2)


def test_a_vector_of_matrices_is_a_list_of_arrays(package):
    top, bottom = package.halves(IMAGE)
    assert np.array_equal(package.stacked([bottom, top]), IMAGE[::-1])


@pytest.mark.parametrize("function", ["planes", "layers"])
def test_an_output_of_arrays_takes_an_out_or_a_list(package, function):
    out, listed = Out(), []
    getattr(package, function)(IMAGE, out)
    getattr(package, function)(IMAGE, listed)
    assert np.array_equal(np.dstack(out.value), IMAGE) and np.array_equal(np.dstack(listed), IMAGE)
    package.joined(listed, joined := Out())
    assert np.array_equal(joined.value, IMAGE)


def test_nested_lists_are_several_arrays_only_where_cpp_expects_several(package):
    nested = [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]
    assert (package.count(nested), package.count(np.array(nested)), package.count()) == (2, -1, -1)
    assert package.as_given(nested).tolist() == nested


def test_a_short_tuple_is_a_scalar_and_a_list_is_an_array(package):
    assert package.as_given((1, 2, 3)).ravel().tolist() == [1, 2, 3, 0]
    assert package.as_given([1, 2, 3]).ravel().tolist() == [1, 2, 3]
    assert package.as_given((1, 2, 3, 4, 5)).ravel().tolist() == [1, 2, 3, 4, 5]
    for colour in ((1, 2, 3), package.cv.Scalar(1, 2, 3)):
        package.brighter(IMAGE, colour, out := Out())
        assert np.array_equal(out.value, IMAGE + np.uint8([1, 2, 3]))


def test_an_input_has_the_right_values_whatever_its_memory(package):
    words = IMAGE.astype("uint16")
    unaligned = np.frombuffer(b"-" + words.tobytes(), "uint16", offset=1).reshape(words.shape)
    for given in (words[::-1], words.astype(">u2"), unaligned, np.broadcast_to(words[0], (5, 4, 3))):
        assert np.array_equal(package.as_given(given), given)
    assert package.as_given(words[:0]).size == package.as_given(None).size == 0


def test_a_ptr_is_a_shared_pointer(package):
    class Mirror(package.Filter):
        def apply(self, image):
            return image[:, ::-1]

    made, image = package.make_filter(), IMAGE[..., 0]
    made.offset = 5
    assert np.array_equal(package.filtered(made, image), image + 5)
    assert np.array_equal(package.filtered(Mirror(), image), image[:, ::-1])
    assert np.array_equal(package.filtered(None, image), image)


def test_opencvs_exception_has_its_message(package):
    with pytest.raises(RuntimeError, match=r"roi\.x"):
        package.cropped(IMAGE, package.cv.Rect(0, 0, 9, 9))
