"""Facts that one pass over the headers gives."""
