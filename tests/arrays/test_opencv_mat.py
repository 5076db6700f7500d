"""OpenCV's matrices as NumPy arrays."""

import gc
import weakref

import numpy as np
import pytest

from arrays.array_support import images, is_array, read_only, refusal, unaligned
from cxxmirror import Out

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def m():
    return images()


def ramp(*shape, dtype="u1"):
    return np.arange(np.prod(shape)).reshape(shape).astype(dtype)


def is_like(array, expected):
    return is_array(array, expected, expected.dtype)


def test_shape_and_dtype_make_the_round_trip(m):
    assert (m.layout(ramp(4, 5)), m.layout(ramp(4, 5, 3)), m.layout(ramp(4))) == ((4, 5, 1), (4, 5, 3), (4, 1, 1))
    for dtype in ("u1", "i1", "u2", "i2", "i4", "f2", "f4", "f8"):
        assert is_like(m.copy_of(ramp(4, 5, 2, dtype=dtype)), ramp(4, 5, 2, dtype=dtype))
    assert is_like(m.copy_of(ramp(2, 3, 4, 5)), ramp(2, 3, 4, 5)) and m.copy_of(np.empty((0, 0), "u1")).size == 0
    assert is_like(m.doubled(ramp(2, 2)), 2 * ramp(2, 2)) and m.last_channel(ramp(1, 1, 3)) == 2
    assert not hasattr(m, "cv")


def test_what_fits_is_not_copied(m):
    image = m.canvas(6, 8)
    assert image.ctypes.data == m.made_at and is_like(image, np.full((6, 8, 3), (1, 2, 3), "u1"))
    for given in (image, read_only(image), image[1:4, 2:6], image[::2]):
        assert m.address(given) == given.ctypes.data


def test_other_layouts_and_dtypes_are_converted(m):
    rgb = ramp(4, 6, 3, dtype="u2")
    spread = np.broadcast_to(rgb[0], (2, 6, 3))
    for given in (rgb[:, ::2], rgb[::-1], rgb[..., ::-1], rgb[..., 0], np.asfortranarray(rgb), spread, unaligned(rgb)):
        assert is_like(m.copy_of(given), given)
    assert is_like(m.halved(ramp(2, 3)), ramp(2, 3, dtype="f4") / 2)
    assert m.copy_of(ramp(2, 2, dtype="i8")).dtype == "i4" and m.copy_of(ramp(2, 2) > 1).dtype == "u1"
    assert "float32" in refusal(m.last_channel, ramp(1, 1, 3, dtype="f4"))
    assert "(any, any, 3)" in refusal(m.last_channel, ramp(2, 2))
    assert "complex64" in refusal(m.address, np.ones((2, 2), "c8"))


def test_outputs_fill_an_array_or_an_out(m):
    image, sheet, out = ramp(2, 3), np.zeros((4, 3), "u1"), Out()
    m.negative(image, sheet[:2])
    m.paint(sheet[2:], 7)
    assert sheet.tolist() == [[255, 254, 253], [252, 251, 250], [7, 7, 7], [7, 7, 7]]
    m.negative(image, out)
    assert is_like(out.value, ~image)
    m.paint(out := Out(read_only(image)), 7)
    assert is_like(out.value, sheet[2:]) and is_like(image, ramp(2, 3))


@pytest.mark.parametrize(
    ("target", "word"),
    [
        (np.zeros((5, 5), "u1"), "(5, 5)"),
        (np.zeros((2, 3), "f4"), "float32"),
        (np.zeros((2, 6), "u1")[:, ::2], "strides"),
        (read_only(np.zeros((2, 3), "u1")), "read-only"),
    ],
)
def test_an_output_that_does_not_fit_is_refused(m, target, word):
    assert word in refusal(m.negative, ramp(2, 3), target) and word in refusal(m.paint, target, 7)
    assert not target.any()


def test_a_write_through_a_mat_by_value_is_not_lost(m):
    image = np.ones((2, 4), "u1")
    m.blacken(image[:1])
    m.blacken(image[1:, ::2])
    assert image.tolist() == [[0, 0, 0, 0], [0, 1, 0, 1]]
    assert m.rows_of(read_only(image)) == 2 and "read-only" in refusal(m.blacken, read_only(image))
    assert "int64" in refusal(m.blacken, np.ones((2, 2), "i8"))


def test_defaults(m):
    image = ramp(2, 2)
    assert (m.masked(image), m.masked(image, None), m.masked(image, image), m.masked(image, more=1)) == (4, 4, 8, 5)


def test_a_mat_keeps_its_array_and_then_lets_go(m):
    inside = m.inside(ramp(50, 60, dtype="f4"))
    camera, image = m.Camera(), np.full((50, 60), 2, "u1")
    gone = weakref.ref(image)
    camera.hold(image)
    del image
    gc.collect()
    assert is_like(inside, ramp(50, 60, dtype="f4")[1:-1, 1:-1]) and camera.brightness() == 6000
    frame = camera.frame
    camera.enlarge()
    assert frame.sum() == 6000
    del frame
    assert gone() is None
    assert not m.inside(read_only(ramp(3, 3))).flags.writeable


def test_a_field_is_a_view(m):
    camera = m.Camera()
    camera.frame[0, 1] = 100
    assert camera.brightness() == 115
    assert np.shares_memory(camera.peek(), camera.frame) and not camera.peek().flags.writeable
    assert m.Camera().unowned().tolist() == [[8, 9]]


def test_a_callback_keeps_each_frame(m):
    m.film(3, (frames := []).append)
    assert [each.item() for each in frames] == [0, 1, 2]


def test_two_outputs_may_change_places(m):
    for wrap in (np.asarray, memoryview):
        a, b = np.zeros((1, 2), "u1"), np.ones((1, 2), "u1")
        m.exchange(wrap(a), wrap(b))
        assert (a.tolist(), b.tolist()) == ([[1, 1]], [[0, 0]])


def test_an_object_never_stores_read_only_memory(m):
    camera, image = m.Camera(), read_only(np.ones((2, 2), "u1"))
    for store in (camera.hold, lambda image: setattr(camera, "frame", image)):
        store(image)
        camera.darken()
        assert (camera.brightness(), image.sum()) == (0, 4)
