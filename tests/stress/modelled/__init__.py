"""Random programs, each run on a bound package and on a model of the lifetime rules. `__main__` runs them."""
