"""What can go wrong, in words meant for the user."""


class InputError(ValueError):
    """Bad data, a bad file or a bad setting. The message names the cause and the place."""


class NotSeparableError(ValueError):
    """No hard margin separates the classes."""


class ConvergenceWarning(UserWarning):
    """The solver stopped before the optimality conditions held."""
