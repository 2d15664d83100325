"""The one exception that the package raises for a user's mistake."""


class UnsedError(ValueError):
    """Bad input or settings. The message names the cause and the remedy."""
