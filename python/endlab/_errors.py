"""What endlab raises, and what it warns with."""


class Error(Exception):
    """Anything that endlab could not do."""

    __module__ = "endlab"


class InputError(Error, ValueError):
    """The question cannot be answered as it was put. The message names the cause and the place."""

    __module__ = "endlab"


class EndlabWarning(UserWarning):
    """Something went wrong that did not stop the work, such as a row that could not be labelled."""

    __module__ = "endlab"
