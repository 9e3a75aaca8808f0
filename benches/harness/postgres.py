"""Replicas on the cluster that `.ci/postgres` starts, and what that cluster has spent."""

import os
import subprocess
import uuid
from contextlib import suppress
from pathlib import Path

from harness.server import Server


class Database:
    """An empty schema."""

    def __init__(self) -> None:
        if "ASKTELL_TEST_POSTGRES" not in os.environ:
            raise SystemExit("this needs PostgreSQL: put `.ci/postgres` before the command")
        schema = f"bench_{uuid.uuid4().hex}"
        self.url = f"{os.environ['ASKTELL_TEST_POSTGRES']}?options=-csearch_path%3D{schema}"
        self.sql(f"CREATE SCHEMA {schema}")

    def replica(self, binary: Path) -> Server:
        server = Server(binary, timed=True)
        server.command[server.command.index("--store") + 1] = self.url
        return server

    def sql(self, statement: str) -> str:
        command = ["psql", "--no-psqlrc", "--no-align", "--tuples-only", "-c", statement, self.url]
        return subprocess.check_output(command, text=True)

    def logged_bytes(self) -> int:
        return int(self.sql("SELECT pg_current_wal_insert_lsn() - '0/0'"))

    def event_bytes(self) -> int:
        return int(self.sql("SELECT pg_total_relation_size('events')"))

    def cpu_milliseconds(self) -> float:
        """Of the cluster's living processes. Linux only."""
        data = Path(os.environ["ASKTELL_TEST_POSTGRES_CTL"]).with_name("data")
        parent = (data / "postmaster.pid").read_text().split()[0]
        nanoseconds = 0
        for child in Path(f"/proc/{parent}/task/{parent}/children").read_text().split():
            with suppress(FileNotFoundError, ProcessLookupError):
                nanoseconds += int(Path(f"/proc/{child}/schedstat").read_text().split()[0])
        return nanoseconds / 1e6
