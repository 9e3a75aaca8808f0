import signal
import uuid

import pytest
from servers import Relay, Server

import asktell


@pytest.fixture(autouse=True)
def no_settings_from_outside(monkeypatch):
    for name in ("ASKTELL_SERVER", "ASKTELL_TOKEN", "ASKTELL_TOKEN_FILE", "ASKTELL_CA_FILE"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True, scope="session")
def interrupts_are_heard():
    """A shell starts its background jobs with SIGINT ignored."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("server")) as server:
        yield server


@pytest.fixture
def own_server(tmp_path):
    with Server(tmp_path) as server:
        yield server


@pytest.fixture
def relay(server):
    relay = Relay(server.address)
    yield relay
    relay.server.stop(0).wait()


@pytest.fixture(scope="session")
def client(server):
    with asktell.connect(server.address) as client:
        yield client


@pytest.fixture
def name():
    return uuid.uuid4().hex


@pytest.fixture
def create(client):
    """Makes a seeded study. By default it minimises y over x in [0, 1]."""

    def create(parameters=None, client=client, **settings):
        if not settings.keys() & {"objectives", "maximize"}:
            settings.setdefault("minimize", "y")
        parameters = parameters or {"x": asktell.Real(0, 1)}
        return client.create_study(uuid.uuid4().hex, parameters, seed=1, **settings)

    return create


@pytest.fixture
def study(create):
    return create()
