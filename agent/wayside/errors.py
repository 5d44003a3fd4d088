"""The one error that users see."""


class WaysideError(Exception):
    """A request that cannot be met. The message is shown as it is: on standard error, or with a 4xx."""
