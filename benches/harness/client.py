"""A gRPC client that learns the API by reflection, so nothing has to be generated."""

from typing import Any

import grpc
from google.protobuf import descriptor_pool, message_factory
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)

SERVICE = "asktell.v1.Optimizer"
CHANNEL_OPTIONS = [("grpc.enable_http_proxy", 0)]
TIMEOUT_SECONDS = 120


class Method:
    def __init__(self, descriptor: Any, channel: Any) -> None:
        self.path = f"/{SERVICE}/{descriptor.name}"
        self.request = message_factory.GetMessageClass(descriptor.input_type)
        self.reply = message_factory.GetMessageClass(descriptor.output_type)
        self.channel, self.stub = channel, self.bind(channel)

    def bind(self, channel: Any) -> Any:
        return channel.unary_unary(self.path, self.request.SerializeToString, self.reply.FromString)

    def send(self, request: Any) -> Any:
        return self.stub(request, timeout=TIMEOUT_SECONDS)

    def start(self, **fields: Any) -> Any:
        """Returns a future at once."""
        return self.stub.future(self.request(**fields), timeout=TIMEOUT_SECONDS)

    def __call__(self, **fields: Any) -> Any:
        return self.send(self.request(**fields))


def connect(address: str) -> dict[str, Method]:
    """The service's methods by name, as in `api["Ask"](study="s")`."""
    channel = grpc.insecure_channel(address, CHANNEL_OPTIONS)
    pool = descriptor_pool.DescriptorPool(ProtoReflectionDescriptorDatabase(channel))
    return {m.name: Method(m, channel) for m in pool.FindServiceByName(SERVICE).methods}
