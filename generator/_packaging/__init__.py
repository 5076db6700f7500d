"""Wheels and source distributions of bindings."""
