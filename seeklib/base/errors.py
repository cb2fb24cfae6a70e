"""The one kind of error that users are meant to see."""


class SeeklibError(ValueError):
    """A problem with the user's input. `cause` names it, and `advice` says which option of a command mends it.

    A page shows the cause alone, and offers a control in place of the advice.

    >>> error = SeeklibError("The dates are ambiguous.", advice="Use --date-order.")
    >>> str(error), error.cause
    ('The dates are ambiguous. Use --date-order.', 'The dates are ambiguous.')
    """

    def __init__(self, cause: str, advice: str = "") -> None:
        super().__init__(cause)
        self.cause = cause
        self.advice = advice

    def __str__(self) -> str:
        return f"{self.cause} {self.advice}".strip()
