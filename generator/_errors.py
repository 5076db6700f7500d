"""The one error that the command line turns into a message and exit status 1."""


class BuildError(Exception):
    """Bad input or a broken environment. The text names the cause and, where there is one, the cure."""
