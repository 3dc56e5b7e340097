from symfleet.fleet.parking import Parking, Reading


def play(workers, phases):
    """Each phase: its seconds, the engine's and AFL++'s edges a core second, and whether work waits."""
    parking, reading, history = Parking(workers, workers), Reading(0, 0, 0, 0), []
    parking.decide(reading, work_waits=True)
    for seconds, engine_rate, afl_rate, work_waits in phases:
        history.append([])
        for _ in range(seconds):
            busy = parking.active * work_waits
            gains = (1, engine_rate * busy, busy, afl_rate * (2 * workers - parking.active))
            reading = Reading(*map(sum, zip(reading, gains, strict=True)))
            history[-1].append(parking.decide(reading, work_waits=work_waits))
    return history


def test_cores_go_to_afl_when_the_engine_finds_nothing_and_come_back_with_its_yield():
    paying, barren, again = play(8, [(10, 20, 5, True), (60, 0, 5, True), (60, 20, 5, True)])
    assert set(paying) == {8}
    assert sum(barren[-30:]) < 0.1 * 8 * 30
    assert again[-1] == 8


def test_a_worker_with_nothing_to_do_is_parked_at_once():
    assert play(1, [(3, 0, 0, False)]) == [[0, 0, 0]]


def test_the_engine_keeps_its_core_while_afl_is_stuck_too():
    assert set(play(1, [(30, 0, 0, True)])[0]) == {1}
