"""The state of wrappers and owners, and the choice of back end."""
