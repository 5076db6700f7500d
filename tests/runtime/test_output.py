"""`redirect_output`, with writes to the descriptor in the place of C++."""

import contextlib
import io
import os
import sys

import pytest

import cxxmirror
from cxxmirror._core import output


def test_output_is_restored_when_the_stream_refuses_the_text(monkeypatch):
    monkeypatch.setattr(output, "_POLL_SECONDS", 600)  # so that the error comes as the block ends
    before, stream = os.fstat(1), io.StringIO()
    with contextlib.redirect_stdout(stream):
        with pytest.raises(ValueError, match="closed file"), cxxmirror.redirect_output():
            stream.close()
            os.write(1, b"late")
        assert sys.stdout is stream
    assert os.path.samestat(before, os.fstat(1))
