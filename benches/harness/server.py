"""Runs the real binary on loopback, with a store of its own."""

import socket
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Self

from harness.client import Method, connect

HOST = "127.0.0.1"
RAM_DISK = Path("/dev/shm")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


class Server:
    """A `timed` server keeps its store on disk and pays for each commit; others use a RAM disk."""

    def __init__(self, binary: Path, *flags: str, timed: bool) -> None:
        if not binary.exists():
            raise SystemExit(f"{binary} is missing: run `cargo build --release`")
        # Beside the binary, since the system's temporary folder may be in memory too.
        parent = RAM_DISK if RAM_DISK.is_dir() and not timed else binary.parent
        self.folder = tempfile.TemporaryDirectory(prefix="asktell-bench-", dir=parent)
        self.log = Path(self.folder.name, "server.log")
        store = Path(self.folder.name, "studies.db")
        self.command = [str(binary.resolve()), "serve", "--store", str(store), *flags]
        self.connection: dict[str, Method] | None = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self.folder.cleanup()

    @property
    def api(self) -> dict[str, Method]:
        """Connects on first use: a channel does not survive a fork, so each worker opens one."""
        if self.connection is None:
            self.connection = connect(self.address)
        return self.connection

    def start(self) -> None:
        port = free_port()
        self.address = f"{HOST}:{port}"
        self.connection = None
        with self.log.open("a") as log:
            command = [*self.command, "--listen", self.address]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        deadline = time.monotonic() + 30
        while not is_listening(port):
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.process.kill()
                raise SystemExit(f"the server did not start: {self.log.read_text()[-500:]}")
            time.sleep(0.001)

    def stop(self) -> None:
        self.process.terminate()
        try:
            self.process.wait(timeout=10)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()

    def resident_bytes(self, *, peak: bool = False) -> int:
        """Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * int(status.partition("VmHWM:" if peak else "VmRSS:")[2].split()[0])
