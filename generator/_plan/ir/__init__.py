"""The plan's data: all that the render stage reads."""
