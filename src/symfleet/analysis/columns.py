"""The columns that many tables share."""

from symfleet.analysis.cells import ARM_NAMES, Row
from symfleet.analysis.declared import DEFAULT_SETTING
from symfleet.analysis.table import MISSING, Column


def baseline_name(row: Row) -> str:
    """Says only how it differs from the row's own cell."""
    if "baseline" not in row:
        return MISSING
    name = ARM_NAMES[row["baseline"]]
    if row["baseline_setting"] != row["setting"]:
        name = (
            row["baseline_setting"]
            if row["baseline"] == row["arm"]
            else f"{name} ({row['baseline_setting']})"
        )
    return name if row["baseline_np"] == row["np"] else f"{name}, np {row['baseline_np']}"


def interval(header: str, name: str, form: str) -> Column:
    """Of the fields `name`, `name_low` and `name_high`."""
    value, low, high = (f"{{{name}{end}:{form}}}" for end in ("", "_low", "_high"))
    return Column(header, f"{value} [{low}, {high}]|{value}")


def spread(header: str, name: str, form: str = ",.0f") -> Column:
    """Of the fields `name` and `name_sd`."""
    return Column(header, f"{{{name}:{form}}} ± {{{name}_sd:{form}}}|{{{name}:{form}}}")


def p_value(header: str, name: str) -> Column:
    return Column(
        header,
        lambda row: MISSING if name not in row else "<0.001" if row[name] < 0.001 else f"{row[name]:.3f}",
    )


def _rounds(row: Row) -> str:
    lost = [
        f"{row[status]} {status.replace('_', ' ')}" for status in ("failed", "not_run") if row.get(status)
    ]
    return f"{row['rounds']} ({', '.join(lost)})" if lost else str(row["rounds"])


TARGET = Column("Target", "{target}", numeric=False)
SETTING = Column("Setting", "{setting}", numeric=False, unless_all=DEFAULT_SETTING)
NP = Column("np", "{np}")
ARM = Column("Arm", lambda row: ARM_NAMES[row["arm"]], numeric=False)
CELL = [TARGET, SETTING, NP, ARM]
BASELINE = Column("Baseline", baseline_name, numeric=False)
BUDGET = Column("Budget (s)", "{seconds:g}")
ROUNDS = Column("Rounds", _rounds)
DIFFERENCE = Column(
    "Difference [95% CI]",
    "{mean_difference:+,.1f} [{ci_low:+,.1f}, {ci_high:+,.1f}]|{mean_difference:+,.1f}",
)
RATIO = interval("Ratio [95% CI]", "ratio", ".3f")
POINTS = interval("Gain (pp) [95% CI]", "points", "+.2f")
P_HOLM = p_value("p (Holm)", "p_adjusted")
EFFECT_SIZE = Column("A12", "{effect_size:.2f}")
VERDICT = Column("Verdict", "{verdict}", numeric=False)
