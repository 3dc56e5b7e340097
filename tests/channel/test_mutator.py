import contextlib
import signal

from symfleet.campaign import afl_stats
from symfleet.channel import log
from symfleet.corpus.names import field
from symfleet.corpus.receipts import Receipts

KEYS = 256
OUTER = (b"x" * 12 + b"\xa5\x17\xd3\x6b").ljust(32, b"x")


def key(number):
    word = (number * 0x01234567 + 0x89ABCDEF) * pow(0x9E3779B1, -1, 1 << 32) % (1 << 32)
    return (b"key" + bytes([number]) + word.to_bytes(4, "little")).ljust(32 + 97 * number, b"x")


def send_keys(bench, numbers):
    sender = bench.hub.sender("symcc01", hints=False)
    for number in numbers:
        sender.send(number, key(number))


def imported(bench):
    return afl_stats.imported([bench.instance()], "symcc01")


def copies(bench):
    """The content of each imported find, by its id in the concolic queue."""
    receipts = Receipts(bench.instance())
    found = {}
    for path in bench.entries():
        # Trimming removes a file before it writes it again.
        with contextlib.suppress(FileNotFoundError):
            if field(name := receipts.true_name(path.name), "sync"):
                found[int(field(name, "src"))] = path.read_bytes()
    return found


def test_a_burst_reaches_an_instance_that_starts_late_or_was_paused(bench):
    on = bench(pinned_havoc=False)
    send_keys(on, range(100))
    afl = on.start(AFL_DISABLE_TRIM="1")
    on.wait_for(lambda: imported(on) == 100)
    afl.send_signal(signal.SIGSTOP)
    send_keys(on, [0, *range(100, KEYS)])
    afl.send_signal(signal.SIGCONT)
    on.wait_for(lambda: imported(on) == KEYS)
    on.stop(afl)
    assert copies(on) == {number: key(number) for number in range(KEYS)}
    assert (on.counters["channel.delivered"], on.counters["channel.imported"]) == (KEYS + 1, KEYS)
    assert on.hub.tally().scanned == KEYS


def test_without_the_channel_there_is_no_sender_and_no_mutator(bench):
    off = bench(live_channel=False)
    assert off.hub.sender("symcc01", hints=True) is None
    log.Sender(off.folder / "channel" / log.ENGINE_LOG, "symcc01").send(0, OUTER)
    off.run(5000)
    assert not off.opened()
    assert not off.counters


def test_finds_arrive_during_a_long_cmplog_stage(bench):
    on = bench(pinned_havoc=False)
    on.seed.write_bytes(seed := b"seed" + bytes(range(1, 200)))
    send_keys(on, numbers := range(0, KEYS, 43))
    afl = on.start("-c", on.doors / "cmplog", PACE="30000", AFL_DISABLE_TRIM="1")
    on.wait_for(lambda: imported(on) == len(numbers))
    on.stop(afl)
    assert on.counters["channel.delivered_outside_havoc"] > 1
    assert copies(on) == {number: key(number) for number in numbers}
    assert on.entries()[0].read_bytes() == seed
    assert on.stats()["stability"] == "100.00%"


def test_overdue_finds_leave_trimming_alone(bench):
    on = bench(pinned_havoc=False)
    on.seed.write_bytes(b"seed".ljust(2000, b"x"))
    send_keys(on, range(3))
    afl = on.start(PACE="30000")
    on.wait_for(lambda: imported(on) == 3)
    on.stop(afl)
    assert on.entries()[0].read_bytes() == b"seed".ljust(32, b"x")


def test_a_full_or_damaged_log_is_left_behind(bench, monkeypatch):
    on = bench(pinned_havoc=False)
    on.start()
    send_keys(on, [0])
    on.wait_for(lambda: imported(on) == 1)
    send_keys(on, [1])
    with (on.folder / "channel" / log.ENGINE_LOG).open("ab") as file:
        file.write(b"\xff" * 100)
    monkeypatch.setattr(log, "MAX_LOG_BYTES", 0)
    on.hub.renew_logs()
    assert not (on.folder / "channel" / log.ENGINE_LOG).stat().st_size
    send_keys(on, [2])
    on.wait_for(lambda: imported(on) == 3)


def test_an_instance_with_mopt_takes_finds_too(bench):
    on = bench()
    send_keys(on, range(9))
    on.start("-L", -1)
    on.wait_for(lambda: imported(on) == 9)


def test_an_instance_shares_its_own_finds(bench):
    """Only the first has the seed that leads to the inner door."""
    for share in (True, False):
        both = bench(share_finds=share)
        seed = both.seed.read_bytes()
        both.seed.write_bytes(OUTER)
        both.run(3000)
        assert "inner" in both.opened()
        both.seed.write_bytes(seed)
        both.run(5000, name="two")
        assert ("inner" in both.opened("two")) == share
        assert (both.counters["sharing.imported"] > 0) == share


def test_hints_are_tried_in_place_and_as_tokens(bench):
    """The find itself is of no interest to AFL++, so only its hints can open these doors."""
    find = (b"x" * 8 + b"\x91\xe2\x13\xc4").ljust(32, b"x")
    on, off = bench(pinned_havoc=False), bench(pinned_havoc=False)
    on.hub.sender("symcc01", hints=True).send(0, find, range(8, 12))
    off.hub.sender("symcc01", hints=False).send(0, find, range(8, 12))
    afl = on.start()
    on.wait_for(lambda: on.opened() >= {"in place", "token"})
    on.stop(afl)
    assert min(on.counters[f"hints.{name}"] for name in ("in_place", "as_tokens", "finds")) > 0
    off.run(on.stats()["execs_done"])
    assert not off.opened()
    assert (off.counters["channel.delivered"], off.counters["hints.in_place"]) == (1, 0)


def test_pinned_havoc_builds_on_a_find_before_afl_has_chosen_it(bench):
    for pinned in (True, False):
        one = bench(pinned_havoc=pinned)
        one.hub.sender("symcc01", hints=False).send(0, OUTER, range(12, 16))
        afl = one.start(AFL_DISABLE_TRIM="1")
        one.wait_for(lambda one=one: "inner" in one.opened())
        one.stop(afl)
        receipts = Receipts(one.instance())
        [copy] = (path for path in one.entries() if field(receipts.true_name(path.name), "sync"))
        inner = [path for path in one.entries() if "inner" in one.opened_by(path)]
        credited = [name for path in inner if (name := receipts.true_name(path.name)) != path.name]
        assert [field(name, "src") for name in credited] == [copy.name[3:9]] * pinned
        assert (one.counters["pinned_havoc.finds"] > 0) == pinned
        # Its budget ends when it stops finding.
        assert one.counters["pinned_havoc.runs"] <= 512 * (1 + one.counters["pinned_havoc.finds"])


def test_data_coverage_leads_afl_through_a_comparison(bench):
    on, off = bench(live_channel=False, data_coverage=True), bench(live_channel=False)
    afl = on.start()
    on.wait_for(lambda: "compared" in on.opened())
    on.stop(afl)
    assert on.counters["data_coverage.comparisons"] > 0
    off.run(on.stats()["execs_done"])
    assert "compared" not in off.opened()
