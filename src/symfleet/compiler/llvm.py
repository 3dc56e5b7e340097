"""Where LLVM's tools are."""

import os
import shutil
from pathlib import Path

from symfleet.errors import SymfleetError

LLVM_VERSION = 19


def llvm_tool(name: str) -> Path:
    """A tool from the folder that holds llvm-config, so that all tools come from one installation."""
    config = os.environ.get("LLVM_CONFIG", f"llvm-config-{LLVM_VERSION}")
    if found := shutil.which(config):
        tool = Path(found).resolve().with_name(name)
        if tool.exists():
            return tool
    raise SymfleetError(
        f"cannot find {name} of LLVM {LLVM_VERSION} beside {config}. Install clang-{LLVM_VERSION} and "
        f"llvm-{LLVM_VERSION}-dev, or set LLVM_CONFIG to your llvm-config."
    )
