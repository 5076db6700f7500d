"""Templates on demand: from Python values to questions, and from answers to classes and calls."""
