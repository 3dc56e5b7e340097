"""Where LLVM's tools are."""

import os
import shutil
import sys
from pathlib import Path

from symfleet.errors import SymfleetError

LLVM_VERSION = 19
OWN_CONFIG = Path(sys.prefix, "bin", "llvm-config")
"""A conda environment holds LLVM beside symfleet."""


def llvm_tool(name: str) -> Path:
    """A tool from the folder that holds llvm-config, so that all tools come from one installation."""
    config = os.environ.get(
        "LLVM_CONFIG", OWN_CONFIG if OWN_CONFIG.exists() else f"llvm-config-{LLVM_VERSION}"
    )
    if found := shutil.which(config):
        tool = Path(found).resolve().with_name(name)
        if tool.exists():
            return tool
    raise SymfleetError(
        f"cannot find {name} of LLVM {LLVM_VERSION} beside {config}. Set LLVM_CONFIG to your llvm-config, "
        "or run `symfleet doctor`, which says what to install."
    )
