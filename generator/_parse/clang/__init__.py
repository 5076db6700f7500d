"""libclang's interface, and the nodes of its syntax tree."""
