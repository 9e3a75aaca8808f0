"""The real server on loopback, and a headless Chromium that looks at it."""

import os
import shutil
import subprocess
from contextlib import ExitStack
from pathlib import Path

import asktell
import pytest
from playwright.sync_api import expect, sync_playwright

BINARY = Path(os.environ.get("ASKTELL_BINARY", Path(__file__).parents[2] / "target/debug/asktell"))

expect.set_options(timeout=30_000)


class Server:
    def __init__(self, store, listen="127.0.0.1:0", **env):
        inherited = {name: value for name, value in os.environ.items() if "ASKTELL" not in name}
        command = [BINARY, "serve", "--listen", listen, "--store", store]
        self.process = subprocess.Popen(
            command, env=inherited | env, stdout=subprocess.PIPE, text=True
        )
        self.address = self.process.stdout.readline().split("listening on ")[1].split()[0]
        self.url = f"http://{self.address}"
        self.client = asktell.connect(self.address, token=env.get("ASKTELL_TOKEN"))

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture
def serve(tmp_path):
    """Starts servers, one after another, on one store."""

    def start(**settings):
        server = Server(tmp_path / "studies.db", **settings)
        stack.callback(server.kill)
        return server

    with ExitStack() as stack:
        yield start


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def study(server):
    parameters = {"heat": asktell.Real(20, 120), "time": asktell.Real(1, 10)}
    return server.client.create_study("s", parameters=parameters, maximize="yield", seed=1)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "chromium is not on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """Fails its test if a script throws, or if a page needs what its own policy forbids."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 1000}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda it: "Security Policy" in it.text and faults.append(it.text))
        yield page
    assert not faults
