"""Runs the manual's `sh` and `python` blocks as written, in order, against a fresh server."""

import os
import re
import subprocess

import pytest
from servers import BINARY, ROOT, Server

from asktell.v1 import optimizer_pb2

RECIPES = "clients/grpcurl/README.md"
BLOCK = re.compile(r"^```(sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# These build or start the server, or would run this very test.
SKIPPED = re.compile(r"^(cargo |asktell serve|\.ci/)", re.MULTILINE)


def run_shell(code):
    """Functions and exported variables carry over to the next block, as in one terminal."""
    script = f". ./.shell\n{code}\n{{ declare -f; export -p; }} > .shell"
    subprocess.run(["bash", "-euo", "pipefail", "-c", script], check=True, timeout=120)


@pytest.mark.filterwarnings("default::asktell.StudyWarning")
@pytest.mark.parametrize("page", ["README.md", "docs/python.md", RECIPES])
def test_the_page_runs(page, tmp_path, monkeypatch):
    text = (ROOT / page).read_text()
    blocks = [block for block in BLOCK.finditer(text) if not SKIPPED.search(block[2])]
    assert blocks

    # The package under test stays in place. test_install.py does install it.
    (tmp_path / ".shell").write_text('pip() { command pip "$@" --dry-run; }')
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/asktell").symlink_to(BINARY)
    for folder in ("clients", "examples"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)

    names = {"__name__": "snippet"}
    with Server(tmp_path, port=50051):
        for block in blocks:
            if block[1] == "sh":
                run_shell(block[2])
            else:
                lines_before = "\n" * text.count("\n", 0, block.start(2))
                exec(compile(lines_before + block[2], ROOT / page, "exec"), names)


def test_the_python_pages_studies_are_on_no_other_page():
    """A reader pastes one page after another into the same server."""
    page = ROOT / "docs/python.md"
    names = re.findall(r'(?:create_study\(\s*|name=)"(\w+)"', page.read_text())
    assert names
    for other in {ROOT / "README.md", ROOT / RECIPES, *ROOT.glob("docs/*.md")} - {page}:
        code = "".join(code for _, code in BLOCK.findall(other.read_text()))
        assert not set(names) & set(re.findall(r"\w+", code)), other


def test_every_rpc_has_a_recipe():
    code = "".join(code for _, code in BLOCK.findall((ROOT / RECIPES).read_text()))
    called = set(re.findall(r"(?:^call |asktell\.v1\.Optimizer/)(\w+)", code, re.MULTILINE))
    assert called == set(optimizer_pb2.DESCRIPTOR.services_by_name["Optimizer"].methods_by_name)
