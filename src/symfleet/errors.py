"""The root of every error that symfleet explains to its user."""


class SymfleetError(Exception):
    """A mistake or a fault that the user can mend. The message names the cause and the remedy."""
