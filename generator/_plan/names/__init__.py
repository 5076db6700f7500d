"""Names and spellings, in Python and in C++."""
