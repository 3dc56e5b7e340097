"""A generation as a sealed JSON file: the decisions, with all that they follow from."""

import hashlib
import json
from pathlib import Path
from typing import Annotated, Any

import msgspec

from symfleet.errors import SymfleetError
from symfleet.value_domains.admission import Positive, Thresholds, decide
from symfleet.value_domains.evidence import Evidence
from symfleet.value_domains.feedback import Count, Domain

FORMAT = 1
SEAL = "sha256"


class Artifact(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    format: int
    generation: Positive
    executable_sha256: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]
    thresholds: Thresholds
    runtime_domain_count: Count
    admitted: list[Domain]
    suppressed: list[Domain]
    evidence: Evidence


class _Rejected(Exception):
    pass


def seal_of(content: object) -> str:
    """The digest is of the content in canonical form, so the file's white space does not count."""
    return hashlib.sha256(msgspec.json.encode(content, order="sorted")).hexdigest()


def sealed(artifact: Artifact) -> bytes:
    return msgspec.json.encode({SEAL: seal_of(artifact), **msgspec.structs.asdict(artifact)}) + b"\n"


def verify(path: Path) -> Artifact:
    """Checks the seal, and derives every decision again."""
    try:
        artifact = _unseal(path.read_bytes())
        _check_decisions(artifact)
    except (_Rejected, msgspec.ValidationError) as error:
        raise SymfleetError(f"{path} does not verify: {error}") from error
    except OSError as error:
        raise SymfleetError(f"cannot read {path}: {error.strerror}") from error
    return artifact


def _unseal(text: bytes) -> Artifact:
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
        if not isinstance(content, dict) or SEAL not in content:
            raise _Rejected("it has no seal. Give a file from a campaign's value-profile folder")
        intact = content.pop(SEAL) == seal_of(content)
    except (ValueError, RecursionError) as error:
        raise _Rejected(f"it is not valid JSON ({error})") from error
    if not intact:
        raise _Rejected("the seal does not match, so the file was changed after it was published")
    if (found := content.get("format")) != FORMAT:
        raise _Rejected(f"it has format {found}, not {FORMAT}. Use the symfleet that wrote it")
    return msgspec.convert(content, Artifact)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """The seal would cover only the last of two equal keys, and a reader might go by the first."""
    content = dict(pairs)
    if len(content) < len(pairs):
        raise _Rejected("an object has the same key twice")
    return content


def _check_decisions(artifact: Artifact) -> None:
    evidence = artifact.evidence
    if flaw := evidence.flaw():
        raise _Rejected(flaw)
    if evidence.records > artifact.thresholds.window:
        raise _Rejected("it has more records than its window holds")
    admitted, suppressed = decide(evidence, artifact.thresholds)
    for name, stated, derived in (
        ("suppressed", artifact.suppressed, suppressed),
        ("admitted", artifact.admitted, admitted),
    ):
        if wrong := min(set(stated) ^ set(derived), default=None):
            raise _Rejected(
                f"by its evidence, the domain {list(wrong.values)} of site {wrong.site} "
                f"should {'not ' if wrong in stated else ''}be {name}"
            )
        if stated != derived:
            raise _Rejected(f"its {name} domains are repeated or out of order")
    if artifact.runtime_domain_count != len(admitted):
        raise _Rejected(f"runtime_domain_count is {artifact.runtime_domain_count}, not {len(admitted)}")
