"""The ways in which the driver fails."""

BAD_INPUT = 2


class RefusedError(Exception):
    """Bad input, which another try would not mend."""


class FailedError(Exception):
    """A run of `endlab` that failed on every try."""


class SchedulerError(Exception):
    """The scheduler could not be reached, or went away."""
