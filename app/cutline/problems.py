"""The one exception for anything that a user can put right."""


class Problem(Exception):
    """What happened and what to do next, both as whole sentences in the user's words."""

    def __init__(self, what: str, advice: str = "") -> None:
        super().__init__(what, advice)
        self.what = what
        self.advice = advice

    def __str__(self) -> str:
        return f"{self.what} {self.advice}".strip()
