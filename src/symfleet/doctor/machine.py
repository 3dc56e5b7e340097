"""The kernel's settings, the limits of this shell, and the file systems."""

import ctypes
import os
import platform
import resource
import shutil
from pathlib import Path

import platformdirs

from symfleet.campaign.cores import allowed_cpus, physical_cores
from symfleet.campaign.warden import scratch_name
from symfleet.corpus.filesystem import probe_filesystem
from symfleet.doctor.problem import Problem
from symfleet.errors import SymfleetError

SYSTEM = Path("/")
_GOVERNORS = "sys/devices/system/cpu/cpu*/cpufreq/scaling_governor"
_STRICT_OVERCOMMIT = "2"
_LANDLOCK_CREATE_RULESET, _LANDLOCK_ASK_VERSION = 444, 1
_SCRATCH_BYTES_A_THREAD = 16 << 20
_DISK_BYTES = 4 << 30


def processor() -> str:
    if (found := f"{platform.machine()} {platform.system()}") != "x86_64 Linux":
        raise Problem(f"this is {found}", "use x86_64 Linux, the only platform of the engine's runtime")
    cpus = allowed_cpus()
    return f"{found}, {len(cpus)} hardware threads on {physical_cores(cpus)} cores"


def address_space() -> str:
    if resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY:
        raise Problem("it is limited, and shadow memory reserves 20 TiB", "ulimit -v unlimited")
    if _setting("vm/overcommit_memory") == _STRICT_OVERCOMMIT:
        raise Problem("the kernel refuses to reserve shadow memory", "sudo sysctl vm.overcommit_memory=0")
    return "unlimited"


def core_dumps() -> str:
    if _setting("kernel/core_pattern").startswith("|"):
        raise Problem(
            "they go to a program, which slows a crash so that it may pass for a hang",
            "sudo sysctl kernel.core_pattern=core",
            fatal=False,
        )
    return "they go to no program"


def clock_speed() -> str:
    if scaling := {file.read_text().strip() for file in SYSTEM.glob(_GOVERNORS)} - {"performance"}:
        raise Problem(
            f"the governor {min(scaling)} varies it, which adds noise to a study",
            f"echo performance | sudo tee /{_GOVERNORS}",
            fatal=False,
        )
    return "no governor varies it"


def landlock() -> str:
    arguments = map(ctypes.c_long, (_LANDLOCK_CREATE_RULESET, 0, 0, _LANDLOCK_ASK_VERSION))
    if (version := ctypes.CDLL(None).syscall(*arguments)) < 1:
        raise Problem(
            "the kernel has none, so base64, md5sum, uniq and who refuse to start",
            "boot Linux 5.13 or later with landlock in lsm=, or give those targets `confinement: none`",
            fatal=False,
        )
    return f"version {version}"


def scratch_space() -> str:
    folder, needed = scratch_name().parent, _SCRATCH_BYTES_A_THREAD * len(allowed_cpus())
    if (free := shutil.disk_usage(folder).free) < needed:
        raise Problem(
            f"{folder} has {free >> 20} MiB free, and a campaign on all cores may need {needed >> 20}",
            f"sudo mount -o remount,size={(needed >> 30) + 1}G {folder}, or for a container --shm-size",
            fatal=False,
        )
    return f"{free >> 20:,} MiB free in {folder}"


def working_folder() -> str:
    return _file_system(Path.cwd(), "cd to a folder of your own on another disk")


def cache_folder() -> str:
    folder = platformdirs.user_cache_path("symfleet")
    return _file_system(folder, "export XDG_CACHE_HOME=/a/folder/of/your/own")


def _file_system(folder: Path, remedy: str) -> str:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe_filesystem(folder)
    except (OSError, SymfleetError) as error:
        raise Problem(str(error), remedy) from error
    if os.statvfs(folder).f_flag & os.ST_NOEXEC:
        raise Problem(f"no program can run from {folder}, which is mounted noexec", remedy)
    free = shutil.disk_usage(folder).free
    found = f"{free / (1 << 30):,.1f} GiB free in {folder}"
    if free < _DISK_BYTES:
        raise Problem(f"only {found}", remedy, fatal=False)
    return found


def _setting(name: str) -> str:
    """Empty in a sandbox that hides it."""
    file = SYSTEM / "proc/sys" / name
    return file.read_text().strip() if file.exists() else ""
