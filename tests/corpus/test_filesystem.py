import errno
import fcntl
import os

import pytest

from symfleet.corpus.filesystem import probe_filesystem
from symfleet.errors import SymfleetError


def unsupported(*_):
    raise OSError(errno.ENOSYS, "not here")


def test_the_probe_leaves_nothing(tmp_path):
    probe_filesystem(tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("module", "name", "stand_in", "lack"),
    [
        (os, "link", unsupported, "hard links"),
        (fcntl, "flock", unsupported, "file locks"),
        (fcntl, "flock", lambda *_: None, "file locks"),
    ],
)
def test_a_lack_is_named(tmp_path, monkeypatch, module, name, stand_in, lack):
    monkeypatch.setattr(module, name, stand_in)
    with pytest.raises(SymfleetError, match=f"lacks {lack}"):
        probe_filesystem(tmp_path)
