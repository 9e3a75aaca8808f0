"""The real server on loopback, and a relay in front of it that fails on cue."""

import os
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

ROOT = Path(__file__).resolve().parents[3]
BINARY = Path(os.environ.get("ASKTELL_BINARY", ROOT / "target/debug/asktell")).resolve()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class Server:
    def __init__(self, folder, *flags, port=None, env=None):
        assert BINARY.exists(), f"{BINARY} is missing: run `cargo build`, or set ASKTELL_BINARY"
        self.port = port or free_port()
        self.address = f"127.0.0.1:{self.port}"
        self.log = folder / "server.log"
        self.command = [BINARY, "serve", "--listen", self.address, "--store", folder / "db", *flags]
        self.env = {k: v for k, v in os.environ.items() if "ASKTELL" not in k} | (env or {})

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with socket.create_server(("127.0.0.1", self.port)):
            pass  # Fails if the port is someone else's, whose server the tests must not reach.
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command, env=self.env, stdout=log, stderr=log)
        eventually(self.is_listening)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def is_listening(self):
        assert self.process.poll() is None, self.log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


class Relay(grpc.GenericRpcHandler):
    """Passes calls on. Each status in `faults[method]` replaces the reply to one that worked."""

    def __init__(self, address):
        self.faults = {}
        self.calls = []
        self.channel = grpc.insecure_channel(address, [("grpc.enable_http_proxy", 0)])
        self.server = grpc.server(ThreadPoolExecutor(2), [self])
        self.address = f"127.0.0.1:{self.server.add_insecure_port('127.0.0.1:0')}"
        self.server.start()

    def service(self, details):
        def forward(request, context):
            method = details.method.rpartition("/")[2]
            self.calls.append(method)
            try:
                reply = self.channel.unary_unary(details.method)(request)
            except grpc.RpcError as error:
                context.abort(error.code(), error.details())
            if self.faults.get(method):
                context.abort(self.faults[method].pop(0), "on cue")
            return reply

        return grpc.unary_unary_rpc_method_handler(forward)
