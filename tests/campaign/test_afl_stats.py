import pytest

from symfleet.campaign.afl_stats import refresh
from symfleet.campaign.summary import RUNNING, AflInstance, Summary
from symfleet.cli.report import describe

STATS = """\
execs_done    : 900
edges_found   : 30
total_edges   : 40
corpus_count  : 2
saved_crashes : 5
saved_hangs   : 1
stability     : 99.50%
"""


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ([], (2, 5, 1)),
        (["crashes/README.txt", "crashes/id:000004,sig:06,src:000000"], (2, 5, 1)),
        (["crashes/id:000005,sig:06,src:000000", "hangs/id:000002,src:000001"], (2, 6, 3)),
        ([f"queue/id:00000{number},src:000000" for number in range(4)], (4, 5, 1)),
    ],
)
def test_what_afl_has_kept_counts_before_it_is_reported(tmp_path, files, expected):
    (tmp_path / "fuzzer_stats").write_text(STATS)
    for name in files:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    instance = AflInstance(name="fuzzer01")
    refresh(instance, tmp_path)
    assert (instance.queue, instance.crashes, instance.hangs) == expected


@pytest.mark.parametrize(
    ("options", "state", "lags"), [(["-c"], RUNNING, True), ([], RUNNING, False), (["-c"], "stopped", False)]
)
def test_the_status_says_whose_figures_lag(options, state, lags):
    instance = AflInstance(name="fuzzer01", options=options, state=state)
    assert ("lag up to a minute" in describe(Summary(arm="afl", np=1, afl=[instance]))) == lags
