"""Writes the seeds: utmp files in the layout of glibc on x86-64."""

import struct
from pathlib import Path

RUN_LEVEL, BOOT, LOGIN, USER, DEAD = 1, 2, 6, 7, 8


def record(kind: int, user: bytes, line: bytes, host: bytes = b"") -> bytes:
    pid, session, seconds = 100, 100, 1_600_000_000
    return struct.pack(
        "<hxxi32s4s32s256s4xiii36x", kind, pid, line, line[-4:], user, host, session, seconds, 0
    )


# No machine has these terminals, so what `who` finds under /dev is the same everywhere.
BOOTED = record(BOOT, b"reboot", b"~", b"6.1.0")
SEEDS = {
    "local": record(USER, b"user", b"term1"),
    "remote": record(USER, b"a-user-with-a-long-name", b"term2", b"a-remote-host.example"),
    "display": BOOTED + record(USER, b"user", b"seat term3", b"host.example:0"),
    "boot": BOOTED + record(RUN_LEVEL, b"runlevel", b"~"),
    "login": record(LOGIN, b"LOGIN", b"term4"),
    "logout": record(USER, b"user", b"/term5") + record(DEAD, b"", b"/term5"),
}

if __name__ == "__main__":
    for name, data in SEEDS.items():
        (Path(__file__).parent / "seeds" / f"{name}.utmp").write_bytes(data)
