"""The one exception that the package raises for a user's mistake, and its one warning."""


class UnsedError(ValueError):
    """Bad input or settings. The message names the cause and the remedy."""


class LanguageWarning(UserWarning):
    """Some texts seem to be in another language than the tables."""
