"""Putting a program's questions about templates to the compiler."""
