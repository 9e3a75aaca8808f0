"""Where the server is, and how to be let in."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TypedDict
from urllib.parse import urlsplit

import grpc

DEFAULT_ADDRESS = "localhost:50051"
LOOPBACK = {"localhost", "127.0.0.1", "::1"}


class ConnectOptions(TypedDict, total=False):
    token: str | None
    """Default: the file that ASKTELL_TOKEN_FILE names, or else the variable ASKTELL_TOKEN."""
    ca_file: str | os.PathLike[str] | None
    """A private authority's PEM file, which turns TLS on. Default: ASKTELL_CA_FILE."""
    retry_for: float | None
    """Seconds to ride out an outage. Default: 600, or 10 if the server has never answered."""
    timeout: float | None
    """Seconds that one attempt may take. Default: no limit."""


class Endpoint:
    def __init__(
        self, address: str | None, token: str | None, ca_file: str | os.PathLike[str] | None
    ) -> None:
        address = address or os.environ.get("ASKTELL_SERVER") or DEFAULT_ADDRESS
        ca_file = ca_file or os.environ.get("ASKTELL_CA_FILE") or None
        if "@" in address:  # It is not repeated, since it may hold a password.
            raise ValueError("address: takes no user or password; give the token as token=")
        url = urlsplit(address if "://" in address else f"//{address}")
        if url.scheme not in ("", "http", "https") or not url.hostname or url.path.strip("/"):
            raise ValueError(f"address: {address!r} is neither HOST:PORT nor https://HOST:PORT")
        if url.scheme == "http" and ca_file:
            raise ValueError("ca_file is for TLS, so write the address with https://")
        self.target = url.netloc
        self._is_local = url.hostname in LOOPBACK
        self._uses_tls = url.scheme == "https" or ca_file is not None
        self._authority = Path(ca_file).read_bytes() if ca_file else None
        self._token = token

    def metadata(self) -> tuple[tuple[str, str], ...]:
        """Reads the variables here, so that their token is never pickled with a client."""
        token = (self._token or _token_from_environment()).strip()
        if not (token.isascii() and token.isprintable()):
            raise ValueError("token: holds characters that a header cannot; use printable ASCII")
        return (("authorization", f"Bearer {token}"),) if token else ()

    def credentials(self) -> grpc.ChannelCredentials | None:
        return grpc.ssl_channel_credentials(self._authority) if self._uses_tls else None

    def channel_options(self) -> list[tuple[str, int]]:
        return [
            ("grpc.max_receive_message_length", -1),
            # gRPC's own back-off grows to two minutes, long after a server is back.
            ("grpc.initial_reconnect_backoff_ms", 100),
            ("grpc.max_reconnect_backoff_ms", 2_000),
            # Calls have no deadline, so pings find the connection that died in silence.
            ("grpc.keepalive_time_ms", 60_000),
            ("grpc.http2.max_pings_without_data", 0),
            ("grpc.enable_http_proxy", not self._is_local),
        ]


def _token_from_environment() -> str:
    if file := os.environ.get("ASKTELL_TOKEN_FILE"):
        return Path(file).read_text("utf-8-sig")
    return os.environ.get("ASKTELL_TOKEN", "")
