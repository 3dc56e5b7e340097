"""System V shared memory, the only kind that AFL++'s instrumentation attaches to."""

import ctypes
import os
import weakref

from symfleet.errors import SymfleetError

_IPC_PRIVATE = 0
_IPC_CREAT = 0o1000
_IPC_RMID = 0

_libc = ctypes.CDLL(None, use_errno=True)
_libc.shmget.argtypes = (ctypes.c_int, ctypes.c_size_t, ctypes.c_int)
_libc.shmat.restype = ctypes.c_void_p


def remove_segment(segment_id: int) -> None:
    """Have the kernel free a segment once nothing is attached to it."""
    _libc.shmctl(segment_id, _IPC_RMID, None)


class Segment:
    """A segment that cannot leak: it is marked for removal at once, and Linux still lets others attach.

    It stays attached for as long as this object or a view of `memory` lives.
    """

    def __init__(self, size: int) -> None:
        self.id: int = _libc.shmget(_IPC_PRIVATE, size, _IPC_CREAT | 0o600)
        if self.id < 0:
            raise SymfleetError(
                f"cannot get {size} bytes of shared memory: {os.strerror(ctypes.get_errno())}. "
                "Raise kernel.shmmni and kernel.shmall with sysctl, or remove unused segments with ipcrm."
            )
        address = _libc.shmat(self.id, None, 0)
        remove_segment(self.id)
        buffer = (ctypes.c_ubyte * size).from_address(address)
        weakref.finalize(buffer, _libc.shmdt, ctypes.c_void_p(address))
        self.memory = memoryview(buffer).cast("B")
