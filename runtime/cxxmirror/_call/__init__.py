"""One call into C++, run from Python. This is the reference that the accelerator must agree with."""
