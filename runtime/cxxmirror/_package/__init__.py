"""Loading a generated package."""
