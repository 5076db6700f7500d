"""Reads one declaration at a time into the model."""
