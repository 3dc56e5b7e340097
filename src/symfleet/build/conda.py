"""The toolchain of `environment.yaml`, which lies in symfleet's own environment and need not be activated."""

import os
import sys
from pathlib import Path

from symfleet.compiler.llvm import OWN_CONFIG

_PREFIX = Path(sys.prefix)
# Its clang searches only a bare sysroot by itself, so `configure` would not find zlib.
_SEARCHED = {"PATH": "bin", "CPATH": "include", "LIBRARY_PATH": "lib", "LD_RUN_PATH": "lib"}


def toolchain_variables() -> dict[str, str]:
    """What a build needs on top of the caller's variables: nothing, with the system's toolchain."""
    if not (OWN_CONFIG.exists() and (_PREFIX / "conda-meta").is_dir()):
        return {}
    return {
        name: os.pathsep.join(filter(None, (str(_PREFIX / folder), os.environ.get(name))))
        for name, folder in _SEARCHED.items()
    }
