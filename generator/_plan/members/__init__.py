"""Plans the members of classes and namespaces."""
