"""The one error that users are meant to read."""


class InputError(Exception):
    """A problem that the user can mend. The message names the file, the cause and the remedy."""
