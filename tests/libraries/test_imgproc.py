import gc

import numpy as np
import pytest
from imgproc_calls import CALLS, CHANGED, OUTPUTS, inputs, names_in, results_in_cpp, written_by
from library_support import example_output, require, with_preset

from cxxmirror import Out
from support import report_of

pytestmark = pytest.mark.slow
each_call = pytest.mark.parametrize("number", range(len(CALLS)), ids=[python for _, python in CALLS])


@pytest.fixture(scope="module")
def cv():
    return with_preset("imgproc")


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    require("imgproc")
    return results_in_cpp(tmp_path_factory.mktemp("imgproc"))


@pytest.fixture
def grey():
    return inputs()["grey"]


def inside_a_larger_array(array):
    # OpenCV itself refuses a list of points that has gaps.
    if array.shape[0] < 8:
        return array.copy()
    larger = np.full((array.shape[0] + 3, array.shape[1] + 5, *array.shape[2:]), 77, array.dtype)
    larger[1:-2, 2:-3] = array
    return larger[1:-2, 2:-3]


def with_odd_strides(array):
    return np.asfortranarray(np.repeat(array[::-1], 2, axis=1))[::-1, ::2]


def as_arrays(value):
    if isinstance(value, Out):
        return as_arrays(value.value)
    if value is None or isinstance(value, list):
        return value or []
    return [
        value if isinstance(value, np.ndarray) else np.hstack([value] if np.isscalar(value) else [*value])[None] * 1.0
    ]


def evaluated(call, cv, /, **values):
    bound = {name: getattr(cv, name) for name in names_in(call) if hasattr(cv, name)}
    return eval(call, {**bound, "np": np, "Out": Out, **values})


def run(cv, number, arrays, outputs):
    call = CALLS[number][1]
    result = evaluated(call, cv, **arrays, **outputs)
    return [array for each in (result, *(outputs[name] for name in written_by(call))) for array in as_arrays(each)]


def assert_same(found, wanted):
    assert wanted and all(each.size for each in wanted)
    for one, other in zip(found, wanted, strict=True):
        np.testing.assert_array_equal(one, other, strict=True)


def test_the_calls_cover_many_functions(cv):
    assert len({name for call, _ in CALLS if callable(getattr(cv, name := names_in(call)[0]))}) >= 80


@each_call
@pytest.mark.parametrize("layout", [np.copy, with_odd_strides])
def test_a_call_gives_what_it_does_in_cpp(cv, expected, number, layout):
    arrays = {name: layout(each) for name, each in inputs().items()}
    for each in arrays.values():
        each.flags.writeable = False
    outputs = {name: Out() for name in (*OUTPUTS, "many")} | {name: arrays[of].copy() for name, of in CHANGED.items()}
    assert_same(run(cv, number, arrays, outputs), expected[number])


@each_call
def test_a_call_reads_and_fills_parts_of_larger_arrays(cv, expected, number):
    arrays = {name: inside_a_larger_array(each) for name, each in inputs().items()}
    filled = [name for name in written_by(CALLS[number][0]) if name in OUTPUTS]
    wanted = expected[number]
    first = 0 if "many" in CALLS[number][0] else len(wanted) - len(filled)
    outputs = {name: inside_a_larger_array(np.zeros_like(wanted[first + at])) for at, name in enumerate(filled)}
    outputs |= {name: inside_a_larger_array(arrays[of]) for name, of in CHANGED.items()}
    assert_same(run(cv, number, arrays, {**outputs, "many": []}), wanted)
    for each in outputs.values():
        each[...] = 77
        assert each.base is None or (each.base == 77).all()


def test_the_example():
    assert example_output("imgproc_contours", "imgproc") == ["Box of 50 by 60 at 20, 30", "Disc of 69 by 69 at 106, 26"]


def test_the_source_may_be_the_destination(cv, grey):
    cv.GaussianBlur(grey, blurred := Out(), (5, 5), 0)
    cv.GaussianBlur(grey, grey, (5, 5), 0)
    assert np.array_equal(grey, blurred.value)


def test_an_out_is_reused_for_another_shape(cv, grey):
    cv.flip(grey, out := Out(), 0)
    first = out.value
    cv.cvtColor(first, out, cv.COLOR_GRAY2BGR)
    assert np.array_equal(first, grey[::-1]) and np.array_equal(out.value, np.dstack([first] * 3))


def test_a_list_of_arrays_is_filled_in_place(cv):
    colour = inputs()["colour"]
    planes = np.zeros((3, 48, 64), "uint8")
    cv.split(colour, list(planes))
    assert np.array_equal(planes, colour.transpose(2, 0, 1))
    cv.mixChannels([colour], [swapped := np.zeros_like(colour)], [0, 2, 1, 1, 2, 0])
    assert np.array_equal(swapped, colour[..., ::-1])


def test_a_write_to_an_array_in_a_list_is_never_lost(cv):
    colour = inputs()["colour"]
    target = np.zeros_like(colour)
    cv.split(colour, [target[..., 2], target[..., 1], target[..., 0]])
    assert np.array_equal(target, colour[..., ::-1])
    with pytest.raises(TypeError, match="read-only"):
        cv.mixChannels([colour], [np.broadcast_to(np.uint8(0), colour.shape)], [0, 0])


def test_no_contours_make_an_empty_list(cv, grey):
    blank, contours = np.zeros_like(grey), Out()
    cv.findContours(grey, contours, cv.RETR_LIST, cv.CHAIN_APPROX_SIMPLE)
    cv.findContours(blank, contours, None, cv.RETR_LIST, cv.CHAIN_APPROX_SIMPLE)
    cv.drawContours(blank, contours.value, -1, 255)
    assert contours.value == [] and not blank.any()


def test_numbers_and_points_come_out_through_pointers(cv):
    image = np.float32([[4, 9, 5], [1, 6, 7]])
    low, high, at_low, at_high = Out(), Out(), cv.Point(), cv.Point()
    cv.minMaxLoc(image, low, high, at_low, at_high)
    assert (low.value, high.value, tuple(at_low), tuple(at_high)) == (1, 9, (0, 1), (1, 0))
    cv.minEnclosingCircle([(0, 0), (6, 8)], centre := cv.Point2f(), radius := Out())
    assert centre == (3, 4) and radius.value == pytest.approx(5, abs=0.001)
    with pytest.raises(TypeError):
        cv.minEnclosingCircle([(0, 0), (6, 8)], (0, 0), radius)


def test_small_values_are_classes_that_read_as_tuples(cv):
    box = cv.Rect(1, 2, 30, 40)
    x, y, width, height = box
    assert (x, y, width, height) == (box.x, box.y, box.width, box.height) == (1, 2, 30, 40)
    assert box.contains((5, 5)) and box.br() == (31, 42) and box.size().area() == 1200
    assert repr(box & cv.Rect(0, 0, 5, 5)) == "Rect(1, 2, 4, 3)" and cv.Point(1, 2) + cv.Point(3, 4) == (4, 6)
    assert cv.norm(cv.Point(3, 4)) == 5 and cv.cvRound(cv.Point2f(1.6, 0).x) == 2
    assert cv.Scalar(1, 2)[:3] == (1, 2, 0) and cv.mean(np.full((2, 2), 3, "uint8"))[0] == 3
    (x, y), (width, height), _ = cv.minAreaRect([(0, 0), (4, 0), (4, 2), (0, 2)])
    assert (x, y, width * height) == (2, 1, 8)
    moments = cv.moments(np.ones((2, 3), "uint8"))
    assert moments["m00"] == moments.m00 == 6
    with pytest.raises(IndexError):
        cv.Scalar()[4]
    with pytest.raises(KeyError):
        moments["m99"]


def test_parts_of_arrays_serve_as_points_and_colours(cv):
    arrays = inputs()
    canvas, corner, colour = np.zeros((9, 9, 3), "uint8"), arrays["polygon"][0, 0], arrays["colour"][0, 0]
    cv.circle(canvas, corner, 0, colour)
    cv.circle(canvas, tuple(corner + 1), 0, tuple(colour))
    assert canvas[5, 5].tolist() == canvas[6, 6].tolist() == colour.tolist()


def test_numpys_default_types_are_converted(cv, grey):
    assert cv.contourArea(np.array([[0, 0], [4, 0], [4, 3]])) == 6
    assert cv.countNonZero(grey > 100) == (grey > 100).sum()


def test_constants_are_at_the_top_level(cv):
    assert (cv.CV_8U, cv.CV_8UC3, cv.CV_32FC2, cv.CV_MAKETYPE(cv.CV_32F, 2)) == (0, 16, 13, 13)
    assert (cv.COLOR_BGR2GRAY, cv.BORDER_REFLECT, cv.NORM_L2, cv.TermCriteria.EPS) == (6, 2, 4, 2)


def test_an_object_from_a_factory_keeps_its_settings(cv):
    clahe = cv.createCLAHE(tileGridSize=(2, 3))
    gc.collect()
    assert isinstance(clahe, cv.CLAHE) and isinstance(clahe, cv.Algorithm)
    assert (clahe.getClipLimit(), clahe.getTilesGridSize()) == (40, (2, 3))


def test_kmeans_takes_its_criteria_as_a_tuple(cv):
    samples, labels, centres = np.float32([0, 1, 10, 11]), Out(), Out()
    criteria = (cv.TermCriteria.EPS + cv.TermCriteria.MAX_ITER, 10, 0.1)
    assert cv.kmeans(samples, 2, labels, criteria, 3, cv.KMEANS_PP_CENTERS, centres) == 1
    assert centres.value[labels.value.ravel()].ravel().tolist() == [0.5, 0.5, 10.5, 10.5]


def test_vectors_of_fixed_size_come_back_as_arrays(cv):
    mesh = cv.Subdiv2D((0, 0, 10, 10))
    mesh.insert([(1, 1), (8, 1), (4, 7)])
    mesh.getTriangleList(triangles := Out())
    assert [sorted(each.reshape(3, 2).tolist()) for each in triangles.value] == [[[1, 1], [4, 7], [8, 1]]]


def test_a_failed_assertion_is_an_exception_with_its_message(cv, grey):
    with pytest.raises(cv.Exception, match=r"ksize\.width % 2 == 1") as caught:
        cv.GaussianBlur(grey, Out(), (4, 4), 0)
    assert isinstance(caught.value, RuntimeError) and caught.value.code == cv.Error.StsAssert


@pytest.mark.parametrize(
    "call",
    [
        "cvtColor(grey, Out(), COLOR_BGR2GRAY)",
        "cvtColor(None, Out(), COLOR_BGR2GRAY)",
        "resize(grey[:0], Out(), (2, 2))",
        "flip(grey, None, 0)",
        "add(grey, grey[1:], Out())",
        "merge([], Out())",
        "findContours(grey * 1.0, Out(), RETR_LIST, CHAIN_APPROX_NONE)",
        "findContours(grey, grey, RETR_LIST, CHAIN_APPROX_NONE)",
    ],
)
def test_what_opencv_refuses_is_its_exception(cv, grey, call):
    with pytest.raises(cv.Exception, match="OpenCV"):
        evaluated(call, cv, grey=grey)


@pytest.mark.parametrize(
    "call",
    [
        "add(None, None, Out())",
        "divide(2, None, Out())",
        "reduceArgMin(None, Out(), 0)",
        "applyColorMap(grey[:0], Out(), COLORMAP_JET)",
        "getRectSubPix(grey[:0], (3, 3), (1, 1), Out())",
        "connectedComponents(grey[:0], Out())",
    ],
)
def test_what_opencv_would_crash_on_is_a_value_error(cv, grey, call):
    with pytest.raises(ValueError, match=r"is (empty|None)"):
        evaluated(call, cv, grey=grey)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("flip(grey, grey[1:].copy(), 0)", r"\(48, 64\).*\(47, 64\)"),
        ("Sobel(grey, grey.copy(), CV_16S, 1, 0)", "int16.*uint8"),
        ("line(grey[:, ::2], (0, 0), (5, 5), 255)", "'img' has strides"),
        ("line(locked, (0, 0), (5, 5), 255)", "'img' is read-only"),
        ("line(grey.astype('int64'), (0, 0), (5, 5), 255)", "'img' has dtype int64"),
        ("flip(grey * 1j, Out(), 0)", "'src' has dtype complex128"),
        ("flip('grey.png', Out(), 0)", "matches none"),
        ("blur(grey, Out(), (3, 3, 3))", "matches none"),
        ("line(grey, (0.5, 0), (5, 5), 255)", "matches none"),
        ("line(grey, (0, 0), (5, 5), (1, 2, 3, 4, 5))", "matches none"),
    ],
)
def test_what_does_not_fit_is_a_type_error_and_writes_nothing(cv, grey, call, message):
    with pytest.raises(TypeError, match=message):
        evaluated(call, cv, grey=grey, locked=np.broadcast_to(grey, grey.shape))
    assert np.array_equal(grey, inputs()["grey"])


def test_nothing_fails_to_compile_and_other_devices_are_left_out(cv):
    declarations = report_of(cv)["declarations"]
    assert [each["name"] for each in declarations if each.get("reason") == "does_not_compile"] == []
    assert not {"Mat", "UMat", "SparseMat", "cuda", "ogl", "hal", "ipp"} & set(dir(cv))
