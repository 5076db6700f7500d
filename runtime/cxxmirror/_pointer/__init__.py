"""`Pointer`, the base of every wrapper, and what its methods do."""
