"""A command imports only what it needs."""

import pytest

SLOW = {"nltk", "tqdm", "multiprocessing", "distributed", "ssl", "dcnet.nn.training"}


@pytest.mark.parametrize(
    ("line", "unneeded"),
    [
        ("--help", {"numpy", "_dynet", "regex"}),
        ("tag", {"dcnet.views.svg"}),
        ("parse", {"dcnet.views.svg"}),
        ("classify", {"dcnet.views.svg"}),
    ],
)
def test_what_is_not_needed_is_not_imported(start, line, unneeded):
    process = start(line, PYTHONPROFILEIMPORTTIME="1")
    report = process.communicate(b"It rained.")[1].decode()
    imported = {row.rpartition("|")[2].strip() for row in report.splitlines()}
    assert process.returncode == 0 and "click" in imported and not imported & (SLOW | unneeded)
