"""Tokens and TLS."""

import asyncio
import pickle

import pytest
import trustme
from servers import Server

import asktell

FULL, READ = "a-full-token-0123456789", "a-read-token-0123456789"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("guarded")
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    identity = authority.issue_cert("127.0.0.1")
    identity.cert_chain_pems[0].write_to_path(folder / "cert.pem")
    identity.private_key_pem.write_to_path(folder / "key.pem")
    flags = ["--tls-cert", folder / "cert.pem", "--tls-key", folder / "key.pem"]
    with Server(folder, *flags, env={"ASKTELL_TOKEN": FULL, "ASKTELL_READ_TOKEN": READ}) as server:
        yield {"address": f"https://{server.address}", "ca_file": folder / "ca.pem"}


def test_each_token_opens_what_it_should(create, guarded):
    study = create(client=asktell.connect(**guarded, token=FULL))
    study.ask()
    reader = asktell.connect(**guarded, token=READ).study(study.name)
    assert next(reader.watch()).trial.id == 1
    with pytest.raises(asktell.PermissionDenied):
        reader.ask()
    for token in (None, "wrong"):
        with pytest.raises(asktell.Unauthenticated):
            asktell.connect(**guarded, token=token).studies()


def test_the_variables_are_read_and_their_token_is_not_pickled(create, guarded, monkeypatch):
    monkeypatch.setenv("ASKTELL_TOKEN", FULL + "\n")
    monkeypatch.setenv("ASKTELL_SERVER", guarded["address"])
    study = create(client=asktell.connect(ca_file=guarded["ca_file"]))
    assert FULL.encode() not in pickle.dumps(study)

    async def ask():
        async with asktell.aio.connect(ca_file=guarded["ca_file"]) as client:
            return await (await client.study(study.name)).ask()

    assert asyncio.run(ask()).id == 1


def test_the_command_lines_files_are_read(guarded, monkeypatch, tmp_path):
    (tmp_path / "token").write_text(READ + "\n")
    monkeypatch.setenv("ASKTELL_TOKEN", FULL)
    monkeypatch.setenv("ASKTELL_TOKEN_FILE", str(tmp_path / "token"))
    monkeypatch.setenv("ASKTELL_CA_FILE", str(guarded["ca_file"]))
    with pytest.raises(asktell.PermissionDenied):
        asktell.connect(guarded["address"]).delete_study("any")


def test_an_unknown_authority_is_not_trusted(guarded):
    with pytest.raises(asktell.Unavailable, match=r"(?i)certificate|handshake"):
        asktell.connect(guarded["address"], token=FULL, retry_for=0).studies()


def test_a_token_that_cannot_be_sent_is_not_shown(server):
    with pytest.raises(ValueError, match="printable") as caught:
        asktell.connect(server.address, token="sec\nret").studies()
    assert "sec" not in str(caught.value)
