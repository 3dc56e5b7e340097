"""A program that stays loaded and forks once for each input.

AFL++'s instrumentation and the engine's runtime both speak this loop, in 32-bit words: the client asks for
a run, the server answers with the child's pid and then with its wait status. Only their greetings differ.
"""

import contextlib
import os
import select
import signal
import struct
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from symfleet.errors import SymfleetError
from symfleet.program import Outcome, Program

REQUEST_FD = 198
REPLY_FD = 199
START_SECONDS = 20.0
_WORD = struct.Struct("=I")


class ForkServerError(SymfleetError):
    """The server ended, or did not answer."""


class ForkServer:
    def __init__(
        self, program: Program, input_file: Path, environment: Mapping[str, str], keep_fds: Sequence[int] = ()
    ) -> None:
        self._binary = program.binary
        self._input = os.open(input_file, os.O_RDWR | os.O_CREAT | os.O_TRUNC, 0o600)
        their_requests, self._requests = os.pipe()
        self._replies, their_replies = os.pipe()
        self._poll = select.poll()
        self._poll.register(self._replies, select.POLLIN)
        self._killed_last = False
        self.signal = 0
        """The signal that ended the last run, or 0."""
        self.child = 0
        """The process that did the last run."""
        self.child_waits = False
        """Whether that process is in persistent mode, and will do the next run too."""
        os.dup2(their_requests, REQUEST_FD)
        os.dup2(their_replies, REPLY_FD)
        try:
            self._process = subprocess.Popen(
                program.command(input_file.absolute()),
                stdin=self._input if program.reads_stdin else subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                cwd=program.folder,
                env={**os.environ, "LD_BIND_NOW": "1", **program.environment, **environment},
                pass_fds=(REQUEST_FD, REPLY_FD, *keep_fds),
                process_group=0,
            )
        except OSError as error:
            self._close_fds()
            raise ForkServerError(f"cannot run {program.binary}: {error.strerror}") from error
        finally:
            for fd in (their_requests, their_replies, REQUEST_FD, REPLY_FD):
                os.close(fd)

    def send(self, word: int) -> None:
        try:
            os.write(self._requests, _WORD.pack(word))
        except BrokenPipeError:
            raise self._ended() from None

    def receive_bytes(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            if not self._poll.poll(START_SECONDS * 1000):
                raise ForkServerError(f"{self._binary} did not answer within {START_SECONDS:g} s")
            if not (part := os.read(self._replies, count - len(data))):
                raise self._ended()
            data += part
        return data

    def receive(self) -> int:
        return int(_WORD.unpack(self.receive_bytes(_WORD.size))[0])

    def write_input(self, data: bytes) -> None:
        os.pwrite(self._input, data, 0)
        os.ftruncate(self._input, len(data))
        os.lseek(self._input, 0, os.SEEK_SET)

    def run(self, seconds: float) -> Outcome:
        """Run the program once. A child that stops itself is in persistent mode, and has succeeded."""
        self.send(self._killed_last)
        self.child = self.receive()
        self._killed_last = not self._poll.poll(seconds * 1000)
        if self._killed_last:
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.child, signal.SIGKILL)
        status = self.receive()
        self.signal = os.WTERMSIG(status) if os.WIFSIGNALED(status) else 0
        self.child_waits = os.WIFSTOPPED(status) and not self._killed_last
        if self._killed_last:
            return Outcome.HANG
        return Outcome.CRASH if self.signal else Outcome.OK

    def close(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self._close_fds()

    def _close_fds(self) -> None:
        for fd in (self._requests, self._replies, self._input):
            os.close(fd)

    def _ended(self) -> ForkServerError:
        return ForkServerError(f"the fork server of {self._binary} has ended")
