"""The functions of `string.h` on `BytePointer`."""

import errno
import gc
import os
import threading

import pytest

from cxxmirror import BytePointer, IntPointer, Pointer

B = BytePointer


def test_a_string_ends_at_its_nul_or_its_limit():
    assert [B.strlen(each) for each in (B("abc"), B(b"a\0b"), B(8), B("abcd").position(1).limit(3), "é")] == [
        3,
        1,
        0,
        2,
        2,
    ]


def test_a_block_with_no_nul_is_not_overrun():
    block = Pointer.memset(Pointer.malloc(4), 1, 4)
    assert B.strlen(B(block)) == 4
    Pointer.free(block)


def test_comparisons_go_by_unsigned_bytes():
    assert (B.strcmp(B("a"), B("b")), B.strcmp(B("é"), B("z")), B.strcmp(B("a"), "a")) == (-1, 1, 0)
    assert (B.strncmp(B("abc"), B("abd"), 2), B.strncmp(B("abc"), B("abd"), 9)) == (0, -1)
    assert B.strcoll(B("a"), B("b")) < 0


def test_copying_and_appending():
    buffer = B(8)
    assert B.strcpy(buffer, B("ab")) is buffer
    assert B.strncat(B.strcat(buffer, B("cd")), B("efgh"), 3) is buffer
    assert (buffer.getStringBytes(), buffer.limit()) == (b"abcdefg\0", 8)


def test_a_limit_moves_to_the_end_of_a_longer_string():
    assert B.strcat(B(8).putString("ab"), "cd").getString() == "abcd"


def test_strncpy_pads_or_cuts():
    assert B.strncpy(B("wxyz"), B("a"), 3).getStringBytes() == b"a\0\0z"
    assert B.strncpy(B("wxyz"), B("abc"), 2).getString() == "abyz"


def test_strxfrm_gives_the_length_that_it_needs():
    length = B.strxfrm(None, B("abc"), 0)
    first, second = B(length + 1), B(length + 1)
    assert B.strxfrm(first, B("abc"), length + 1) == B.strxfrm(second, B("abd"), length + 1) == length
    assert B.strcmp(first, second) < 0


@pytest.mark.parametrize(
    "write",
    [
        lambda p: B.strcpy(p, "abcd"),
        lambda p: B.strcat(p, "a"),
        lambda p: B.strncat(p, "abc", 1),
        lambda p: B.strncpy(p, "a", 5),
        lambda p: B.strncpy(p, "a", 2**62),
        lambda p: B.strxfrm(p, "a", 5),
    ],
)
def test_a_write_past_the_capacity_changes_nothing(write):
    text = B("xyz")
    with pytest.raises(IndexError, match="there is only 4"):
        write(text)
    assert text.getString() == "xyz"


def test_searching():
    text = B("a,b;c,d")
    found = (B.strchr(text, ord(",")), B.strrchr(text, ord(",")), B.strstr(text, B("b;")), B.strpbrk(text, B(";c")))
    assert [each.getString() for each in found] == [",b;c,d", ",d", "b;c,d", ";c,d"]
    assert B.strchr(text, 0).address() == text.address() + 7
    assert (B.strchr(text, 1), B.strrchr(text, 1), B.strstr(text, "x"), B.strpbrk(text, "xy")) == (None,) * 4
    assert (B.strspn(text, B("ab,")), B.strcspn(text, B(";")), B.strspn(text, ""), B.strcspn(text, "")) == (3, 3, 0, 7)


def test_a_result_keeps_its_memory_and_its_bounds():
    with B("key=value") as text:
        found = B.strchr(text, ord("="))
    gc.collect()
    assert (found.getString(), found.capacity()) == ("=value", 7)


def test_strtok_splits_in_place():
    text = B(",a,,bc;d")
    tokens = [B.strtok(text, ",;"), *(B.strtok(None, B(",;")) for _ in range(4))]
    assert text.getStringBytes() == b",a\0,bc\0d"
    text.close()
    assert [each and each.getString() for each in tokens] == ["a", "bc", "d", None, None]


def test_each_thread_has_its_own_strtok():
    B.strtok(B("a b"), " ")
    other = threading.Thread(target=lambda: B.strtok(B("x y"), " "))
    other.start()
    other.join()
    assert B.strtok(None, " ").getString() == "b"


def test_strerror():
    assert B.strerror(errno.ENOENT).getString() == os.strerror(errno.ENOENT)


def test_mistakes():
    with pytest.raises(ValueError, match="is null"):
        B.strlen(B())
    for call in (lambda: B.strlen(None), lambda: B.strlen(IntPointer("a")), lambda: B.strcpy("a", "b")):
        with pytest.raises(TypeError, match="expected a BytePointer"):
            call()
    with pytest.raises(TypeError, match="read-only"):
        B.strcpy(B(memoryview(b"abc").cast("b")), "x")
    with pytest.raises(ValueError, match="negative"):
        B.strncmp("a", "b", -1)
    with pytest.raises(OverflowError):
        B.strchr(B("a"), 300)
