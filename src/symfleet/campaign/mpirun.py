"""The fleet's ranks as the campaign sees them, and the mpirun that starts them on this host."""

import contextlib
import os
import pickle
import re
import shutil
import subprocess
import sys
from typing import Protocol

from symfleet.campaign.warden import Warden, inherited_environment
from symfleet.errors import SymfleetError
from symfleet.fleet.plan import Plan

_OUTER_JOB = ("SLURM_", "PMI_", "PMIX_", "OMPI_COMM_WORLD_", "OMPI_MCA_ess", "OMPI_MCA_orte_", "PBS_", "LSB_")
"""Prefixes of the variables by which mpirun would take an enclosing job's hosts for its own."""
RANK_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    # Each rank binds itself. Open MPI 4 reads the first two, and Open MPI 5 the next two.
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    # Shared memory only: probing for network fabrics takes longer than all the rest of MPI's start.
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_osc": "^ucx",
    # Left to choose, Open MPI 4 finds no interface on a host whose address is an alias of the loopback.
    "OMPI_MCA_oob_tcp_if_include": "lo",
    "OMPI_MCA_mpi_yield_when_idle": "0",
    "HWLOC_COMPONENTS": "-gl,-opencl,-pci,-linuxio",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class Ranks(Protocol):
    @property
    def pids(self) -> list[int]:
        """The processes here whose trees hold the ranks."""

    def death(self) -> str | None:
        """Why the ranks are gone, if they are."""

    def close(self) -> None: ...


def find_mpirun() -> str:
    search = os.pathsep.join((os.path.dirname(sys.executable), os.environ.get("PATH", "")))  # noqa: PTH120
    if mpirun := shutil.which("mpirun", path=search):
        return mpirun
    raise SymfleetError("mpirun is not on PATH. Install Open MPI: apt install openmpi-bin.")


class Mpirun:
    def __init__(self, plan: Plan, warden: Warden) -> None:
        mpirun = find_mpirun()
        plan_file = plan.mailbox / "plan"
        plan_file.write_bytes(pickle.dumps(plan))
        self._log = plan.mailbox / "mpirun.log"
        self._kept_log = plan.state / "logs" / self._log.name
        environment = {
            name: value for name, value in inherited_environment().items() if not name.startswith(_OUTER_JOB)
        }
        # MPI's own files go where the warden removes them.
        for name in (
            "OMPI_MCA_btl_vader_backing_directory",
            "OMPI_MCA_orte_tmpdir_base",
            "PRTE_MCA_prte_tmpdir_base",
        ):
            environment[name] = str(plan.mailbox)
        rank = [sys.executable, "-P", "-m", "symfleet.fleet.rank", str(plan_file)]
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [mpirun, "-n", str(len(plan.rank_cpus)), *rank],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=environment | RANK_ENVIRONMENT | warden.environment,
                start_new_session=True,
            )

    @property
    def pids(self) -> list[int]:
        return [self._process.pid]

    def death(self) -> str | None:
        if self._process.poll() is None:
            return None
        cause = _cause(self._log.read_text(errors="replace")) or f"status {self._process.returncode}"
        return f"a rank has died ({cause}). Run the same command to resume. The log is {self._kept_log}."

    def close(self) -> None:
        """The root has closed the journal, so there is nothing to wait for. The warden does the rest."""
        self._process.kill()
        self._process.wait()
        if self._log.stat().st_size:
            with contextlib.suppress(OSError):
                shutil.copyfile(self._log, self._kept_log)


def _cause(log: str) -> str:
    """A rank's exception or signal, or else mpirun's first complaint, which it frames in dashes."""
    telling = [line for line in log.splitlines() if "Error" in line or "exited on signal" in line]
    complaints = re.findall(r"^-{20,}\n(.+?)\n(?:-{20,})?$", log, re.DOTALL | re.MULTILINE)
    return " ".join(next(iter(telling + complaints), "").split()).rstrip(".")
