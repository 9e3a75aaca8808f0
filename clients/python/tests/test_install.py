"""The package installs outside the checkout, and runs the first example there."""

import shutil
import subprocess
import sys
from importlib.metadata import version

import pytest
from servers import BINARY, ROOT

EXAMPLE = """
import pathlib, sys
import asktell

client = asktell.connect(sys.argv[1])
study = client.create_study(
    sys.argv[2],
    parameters={"temp": asktell.Real(20, 120), "solvent": asktell.Categorical(["DMF", "THF"])},
    maximize="yield",
)
trial = study.ask()
study.tell(trial, {"yield": (lambda temp, solvent: 63.2)(**trial.parameters)})
print(study.best())
assert pathlib.Path(asktell.__file__).with_name("py.typed").is_relative_to(sys.prefix)
assert pathlib.Path(asktell.__file__).with_name("py.typed").exists()
"""


def run(*command, cwd):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def from_wheel(folder, python):
    """With the oldest dependencies that it allows."""
    run("uv", "build", "--out-dir", "dist", "repository/clients/python", cwd=folder)
    oldest = ["--resolution", "lowest", "--only-binary", ":all:"]
    run("uv", "pip", "install", "--python", python, *oldest, *folder.glob("dist/*.whl"), cwd=folder)


def from_git(folder, python):
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "--message", "Copy"]):
        run(*git, *step, cwd=folder / "repository")
    url = f"git+{(folder / 'repository').as_uri()}#subdirectory=clients/python"
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", url, cwd=folder)


@pytest.mark.parametrize("install", [from_wheel, from_git])
def test_the_example_runs_from_a_fresh_install(install, tmp_path, server, name):
    caches = shutil.ignore_patterns(".*", "__pycache__")
    shutil.copytree(ROOT / "clients", tmp_path / "repository/clients", ignore=caches)
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=tmp_path)
    python = tmp_path / "venv/bin/python"
    install(tmp_path, python)
    shutil.rmtree(tmp_path / "repository")
    output = run(python, "-I", "-W", "error", "-c", EXAMPLE, server.address, name, cwd=tmp_path)
    assert output.startswith("trial 1: yield=63.2 at temp=")
    for name in ("LICENSE-APACHE", "LICENSE-MIT"):
        [shipped] = tmp_path.glob(f"venv/lib/*/site-packages/asktell-*/licenses/{name}")
        assert shipped.read_text() == (ROOT / name).read_text()


def test_the_package_has_the_servers_version(tmp_path):
    assert run(BINARY, "--version", cwd=tmp_path).split()[1] == version("asktell")
