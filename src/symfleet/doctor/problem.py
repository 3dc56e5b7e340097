"""What a check has to say against a machine."""

from symfleet.build.bundle import BUNDLE
from symfleet.errors import SymfleetError


class Problem(SymfleetError):
    def __init__(self, cause: str, remedy: str, *, fatal: bool = True) -> None:
        """Campaigns run despite a problem that is not `fatal`, though worse or not all of them."""
        super().__init__(cause)
        self.remedy = remedy
        self.fatal = fatal


def lacking(things: str, packages: str) -> Problem:
    return Problem(
        f"cannot find {things}",
        f"sudo apt-get install {packages}\n"
        f"or without root, install symfleet in: conda env create -f {BUNDLE / 'environment.yaml'}",
    )
