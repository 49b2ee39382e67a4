import hashlib
import io
import resource
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import PurePosixPath

import pytest
from click.testing import CliRunner

from dcnet.cli.data import data as command
from dcnet.errors import DataError
from dcnet.pipeline import download
from dcnet.pipeline.catalogue import SETS
from dcnet.pipeline.datasets import fetch, require, vector_file
from dcnet.pipeline.download import Download

OFFICIAL = dict(SETS)
SST = "/trainDevTestTrees_PTB.zip"


def content(member):
    return f"the text of {PurePosixPath(member).name}\n".encode() * 20


def pack(path, members):
    """What a server would send for `path`, given each member's bytes."""
    packed = io.BytesIO()
    if path.endswith(".zip"):
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, body in members.items():
                archive.writestr(name, body)
    elif path.endswith(".tar.gz"):
        with tarfile.open(fileobj=packed, mode="w:gz") as archive:
            for name, body in members.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(body)
                archive.addfile(entry, io.BytesIO(body))
    else:
        packed.write(*members.values())
    return packed.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if self.path not in self.server.files:
            self.send_error(404)
            return
        body = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """A local server of small stand-ins, to which every address of the catalogue is turned."""
    monkeypatch.setenv("DCNET_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as local:
        local.files, local.asked, local.withheld = {}, [], 0
        local.url = f"http://127.0.0.1:{local.server_port}"
        for name, own in OFFICIAL.items():
            downloads = []
            for real in own.downloads:
                path = "/" + PurePosixPath(real.url).name
                local.files[path] = pack(path, {m: content(m) for m in real.members})
                sums = {
                    member: known and hashlib.sha256(content(member)).hexdigest()
                    for member, known in real.members.items()
                }
                downloads.append(Download(local.url + path, sums))
            monkeypatch.setitem(SETS, name, replace(own, downloads=tuple(downloads)))
        threading.Thread(target=local.serve_forever, args=[0.005], daemon=True).start()
        yield local
        local.shutdown()


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "folder", "files"),
    [
        ("sst", "sst", "train.txt dev.txt test.txt"),
        ("mr", "mr", "rt-polarity.pos rt-polarity.neg"),
        ("subj", "subj", "quote.tok.gt9.5000 plot.tok.gt9.5000"),
        ("qc", "qc", "train_5500.label TREC_10.label"),
        ("ie", "ie", "sentences.csv"),
        ("sick", "sick", "SICK_train.txt SICK_trial.txt SICK_test_annotated.txt"),
        ("ewt", "ud-ewt", "en_ewt-ud-train.conllu en_ewt-ud-dev.conllu en_ewt-ud-test.conllu"),
        ("glove", "vectors", "glove.6B.50d.txt glove.6B.100d.txt"),
        ("glove-840b", "vectors", "glove.840B.300d.txt"),
    ],
)
def test_each_set_is_laid_out_in_its_folder(name, folder, files, tmp_path):
    assert fetch(name) == tmp_path / "data" / folder
    found = {path.name: path.read_bytes() for path in (tmp_path / "data" / folder).iterdir()}
    assert found == {file: content(file) for file in files.split()}


def test_the_checksums_are_those_of_the_data_behind_our_figures(data):
    for own in OFFICIAL.values():
        for member, known in (item for d in own.downloads for item in d.members.items()):
            if not own.large:
                file = data / own.folder / PurePosixPath(member).name
                assert hashlib.sha256(file.read_bytes()).hexdigest() == known


def test_files_that_are_there_are_neither_fetched_nor_replaced(server):
    folder = fetch("sst")
    (folder / "train.txt").write_text("mine")
    fetch("sst")
    assert server.asked == [SST]
    (folder / "dev.txt").unlink()
    fetch("sst")
    assert (folder / "dev.txt").read_bytes() == content("dev.txt")
    assert (folder / "train.txt").read_text() == "mine"


@pytest.mark.parametrize(("name", "path"), [("sst", SST), ("mr", "/rt-polaritydata.tar.gz")])
def test_only_the_named_members_are_extracted(name, path, server, tmp_path):
    wanted = SETS[name].downloads[0].members
    server.files[path] = pack(path, {m: content(m) for m in ["../../up.txt", "README", *wanted]})
    fetch(name)
    assert files_under(tmp_path) == {f"data/{name}/{PurePosixPath(m).name}" for m in wanted}


@pytest.mark.parametrize(
    ("name", "body", "cause"),
    [
        ("sst", None, "Not Found"),
        ("sst", b"<html>moved</html>", "not a zip file"),
        ("mr", b"<html>moved</html>", "not a gzip file"),
        ("sst", {"other.txt": b""}, "no file trees/train.txt"),
        ("mr", {"other.txt": b""}, "no file rt-polaritydata/rt-polarity.pos"),
        ("sst", {"trees/train.txt": b"changed"}, "checksum differs"),
        ("ie", b"changed", "checksum differs"),
    ],
)
def test_a_failure_leaves_nothing_and_says_what_to_do(name, body, cause, server, tmp_path):
    url = SETS[name].downloads[0].url
    path = url.removeprefix(server.url)
    del server.files[path]
    if body:
        server.files[path] = pack(path, body) if isinstance(body, dict) else body
    with pytest.raises(DataError, match=cause) as caught:
        fetch(name)
    (message,) = str(caught.value).splitlines()
    assert url in message and "by hand" in message and str(tmp_path / "data" / name) in message
    assert not files_under(tmp_path)


def test_a_connection_that_closes_early_leaves_nothing(server, tmp_path):
    server.withheld = 10
    with pytest.raises(DataError, match="connection closed"):
        fetch("glove")
    assert not files_under(tmp_path)


def test_a_silent_server_times_out(server, monkeypatch):
    server.shutdown()  # it still listens, but answers nobody
    monkeypatch.setattr(download, "TIMEOUT", 0.05)
    with pytest.raises(DataError, match="timed out"):
        fetch("qc")


def test_an_interrupt_while_unpacking_leaves_nothing(monkeypatch, tmp_path):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(zipfile.ZipExtFile, "read", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fetch("sst")
    assert not files_under(tmp_path)


def test_a_full_disk_leaves_nothing_and_is_named(tmp_path):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="File too large") as caught:
            fetch("sst")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.filename == str(tmp_path / "data" / "sst")
    assert not files_under(tmp_path)


def test_require_fetches_once_and_shows_the_licence(server, caplog):
    assert require("sick") == require("sick")
    assert len(server.asked) == 3
    assert caplog.text.count("CC BY-NC-SA") == 1


def test_require_says_how_to_get_what_it_does_not_fetch(server, tmp_path):
    with pytest.raises(DataError, match="dcnet data fetch glove"):
        require("glove")
    with pytest.raises(DataError, match=r"docs/data\.md"):
        require("sick-parsed")
    (tmp_path / "data/sick-parsed").mkdir(parents=True)
    assert require("sick-parsed") == tmp_path / "data/sick-parsed"
    assert not server.asked


def test_vectors_prefer_the_subset_and_are_never_fetched_unasked(server):
    with pytest.raises(DataError, match="`dcnet data fetch glove-840b`"):
        vector_file(300)
    with pytest.raises(DataError, match="50, 100, 300"):
        vector_file(200)
    assert not server.asked
    folder = fetch("glove")
    (folder / "glove.6B.50d.subset.txt.gz").touch()
    assert vector_file(50) == folder / "glove.6B.50d.subset.txt.gz"
    assert vector_file(100) == folder / "glove.6B.100d.txt"


def test_the_command_fetches_and_lists(tmp_path):
    result = CliRunner().invoke(command, ["fetch", "sick", "qc"])
    assert result.stdout.splitlines() == [str(tmp_path / "data" / name) for name in ("sick", "qc")]
    assert "CC BY-NC-SA" in result.stderr and "Marelli" in result.stderr
    assert "B/s" not in result.stderr  # no bar without a terminal
    rows = [line.split()[:2] for line in CliRunner().invoke(command, ["list"]).stdout.splitlines()]
    assert ["qc", "present"] in rows and ["sst", "missing"] in rows


def test_the_command_checks_every_name_before_it_fetches(server):
    result = CliRunner().invoke(command, ["fetch", "sst", "imdb"])
    assert isinstance(result.exception, DataError) and "'imdb'" in str(result.exception)
    assert not server.asked
