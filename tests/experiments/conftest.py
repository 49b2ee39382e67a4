import pytest

from dcnet.pipeline.download import Download
from experiments import ie, mr, qc, sick, sst, subj


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    """Empty folders for data and caches, no downloads, and no set remembered by a script."""

    def refuse(download, folder):
        if download.missing(folder):
            pytest.fail(f"this would download into {folder}")

    monkeypatch.setattr(Download, "fetch", refuse)
    monkeypatch.setenv("DCNET_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    yield
    for script in (ie, mr, qc, sick, sst, subj):
        script.read.cache_clear()
