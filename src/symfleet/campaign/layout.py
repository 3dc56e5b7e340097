"""Where things are in a campaign's folder."""

from dataclasses import dataclass
from pathlib import Path

CONCOLIC_NAME = "symcc01"
STATE_NAME = ".symfleet"


def fuzzer_name(index: int) -> str:
    return f"fuzzer{index + 1:02d}"


@dataclass(frozen=True)
class Layout:
    home: Path
    """The folder that the campaign owns: OUT, or when attached its own folder in AFL++'s."""
    attached: bool = False

    @property
    def sync(self) -> Path:
        return self.home.parent if self.attached else self.home

    @property
    def concolic(self) -> Path:
        return self.home if self.attached else self.home / CONCOLIC_NAME

    @property
    def summary(self) -> Path:
        return self.home / "summary.json"

    @property
    def timeline(self) -> Path:
        return self.home / "timeline.csv"

    @property
    def value_profile(self) -> Path:
        return self.home / "value-profile"

    @property
    def state(self) -> Path:
        """AFL++ takes every other folder in the sync folder for a peer."""
        return self.home / STATE_NAME

    @property
    def manifest(self) -> Path:
        return self.state / "manifest.json"

    @property
    def command(self) -> Path:
        return self.state / "command.json"

    @property
    def status(self) -> Path:
        return self.state / "status.json"

    @property
    def lock(self) -> Path:
        return self.state / "lock"

    @property
    def seeds(self) -> Path:
        return self.state / "seeds"

    @property
    def logs(self) -> Path:
        return self.state / "logs"

    @property
    def afl_times(self) -> Path:
        return self.state / "afl-times.json"

    def fuzzers(self) -> list[Path]:
        """The folders of the AFL++ instances that the campaign has ever started."""
        return sorted(self.home.glob("fuzzer[0-9]*/"))
