"""Inputs far past the documented limits, under a cap on memory and processor time."""

import os
import sys
from pathlib import Path

import psutil
import pytest

from symfleet.campaign.seeds import MAX_TOTAL_BYTES, read_seeds
from symfleet.program import MAX_INPUT_BYTES

SECONDS = ("prlimit", "--cpu=20")
MEMORY = (*SECONDS, f"--as={256 << 20}")


def sparse(file, size):
    file.touch()
    os.truncate(file, size)
    return file


@pytest.mark.parametrize(
    ("count", "size", "message"),
    [
        (1, 1 << 34, "no usable seed. Put in a sample input of 1 byte to 1 MiB"),
        (MAX_TOTAL_BYTES // MAX_INPUT_BYTES + 1, MAX_INPUT_BYTES, "over 1 GiB in all"),
    ],
)
def test_seeds_past_a_limit_are_refused_unread(lab, count, size, message):
    (lab.seeds / "plain").unlink()
    for number in range(count):
        sparse(lab.seeds / str(number), size)
    assert message in lab.run([*MEMORY, *lab.command("explore", "gates")], 1)
    assert not lab.out.exists()


def test_a_huge_dictionary_is_refused_unread(lab, tmp_path):
    command = lab.command("explore", "gates", "-x", sparse(tmp_path / "dictionary", 1 << 34))
    assert "is over 16 MiB" in lab.run([*MEMORY, *command], 1)


def test_many_skipped_seeds_make_few_warnings(tmp_path):
    (tmp_path / "good").write_text("x")
    for number in range(25):
        sparse(tmp_path / f"bad{number:02d}", MAX_INPUT_BYTES + 1)
    seeds = read_seeds(tmp_path)
    assert list(seeds.names) == [b"x"]
    assert seeds.warnings[9:] == [
        "skipped the seed 'bad09': it is over 1 MiB",
        "skipped 15 more seeds that are empty or over 1 MiB",
    ]


def test_a_full_trace_is_reported_and_its_start_is_still_solved(lab, tmp_path):
    """Shadow memory rules out a cap on address space, so the peak of resident memory is checked instead."""
    # Back-off stops a site after 2,048 runs, so it takes many sites to fill a trace.
    steps = "".join(f"sum = sum * 31 + data[(i + {n}) % 64] ^ sum >> 7;" for n in range(256))
    (tmp_path / "long.c").write_text(
        "#include <stdio.h>\n"
        "int main(void) { unsigned char data[64]; unsigned sum = 0; fread(data, 1, 64, stdin);"
        f'if (data[0] == 7) puts("early"); for (int i = 0; i < 4000; i++) {{ {steps} }} return sum == 1; }}'
    )
    lab.built = tmp_path
    lab.run(
        [
            Path(sys.executable).with_name("symfleet-cc"),
            "-O1",
            "-w",
            tmp_path / "long.c",
            "-o",
            tmp_path / "long.symcc",
        ]
    )
    command = lab.command("explore", "long", "--max-items", 1, afl=False, arguments=())
    campaign, peaks = lab.start([*SECONDS, *command]), [0]

    def has_ended():
        peaks.extend(resident(process) for process in lab.processes())
        return campaign.poll() is not None

    lab.wait_for(has_ended)
    assert "a trace was full" in lab.finish(campaign)
    assert any(entry.read_bytes()[0] == 7 for entry in lab.entries())
    assert 0 < max(peaks) < 1 << 30


def resident(process):
    try:
        return process.memory_info().rss
    except psutil.Error:
        return 0
