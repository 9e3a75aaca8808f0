//! A blocking gRPC client with tonic's default limits, for messages that are known by their descriptors.

use std::{sync::LazyLock, time::Duration};

use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, MethodDescriptor, SerializeOptions};
use serde_json::Value;
use tokio::{
    runtime::{Builder, Runtime},
    task::JoinHandle,
};
use tonic::{
    Request, Status, Streaming,
    client::Grpc,
    codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder},
    transport::{Channel, Endpoint},
};

/// Turns a hung server into a failed test.
const PATIENCE: Duration = Duration::from_secs(300);

static RUNTIME: LazyLock<Runtime> =
    LazyLock::new(|| Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap());

static DESCRIPTORS: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let mut pool = DescriptorPool::decode(asktell::api::DESCRIPTORS).unwrap();
    pool.decode_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET).unwrap();
    pool.decode_file_descriptor_set(tonic_reflection::pb::v1::FILE_DESCRIPTOR_SET).unwrap();
    pool.decode_file_descriptor_set(tonic_reflection::pb::v1alpha::FILE_DESCRIPTOR_SET).unwrap();
    pool
});

pub fn block_on<T>(future: impl Future<Output = T>) -> T {
    RUNTIME.block_on(future)
}

pub fn spawn<T: Send + 'static>(future: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
    RUNTIME.spawn(future)
}

#[derive(Clone)]
pub struct Client {
    channel: Channel,
    token: Option<String>,
}

impl Client {
    pub fn connect(address: &str) -> Self {
        Self::to(Endpoint::from_shared(format!("http://{address}")).unwrap())
    }

    /// It connects at its first call.
    pub fn to(endpoint: Endpoint) -> Self {
        Self { channel: block_on(async { endpoint.timeout(PATIENCE).connect_lazy() }), token: None }
    }

    pub fn with_token(self, token: Option<&str>) -> Self {
        Self { token: token.map(Into::into), ..self }
    }

    pub fn try_call(&self, method: &str, request: Value) -> Result<Value, Status> {
        self.send(method, message(method, request)).map(|reply| to_json(&reply))
    }

    /// Of a stream, it returns the first reply.
    pub fn send(&self, method: &str, request: DynamicMessage) -> Result<DynamicMessage, Status> {
        block_on(self.start(method, request))
    }

    /// Like `send`, for calls that are made by the hundred or given up.
    pub async fn start(&self, method: &str, request: DynamicMessage) -> Result<DynamicMessage, Status> {
        let mut replies = self.open(method, request).await?;
        let first = replies.message().await?.ok_or_else(|| Status::internal("no reply came"))?;
        if !descriptor(method).is_server_streaming() {
            replies.trailers().await?;
        }
        Ok(first)
    }

    /// The replies of a streaming call, which end with its error if it has one.
    pub fn stream(
        &self,
        method: &str,
        request: Value,
    ) -> Result<impl Iterator<Item = Result<Value, Status>> + use<>, Status> {
        let mut replies = block_on(self.open(method, message(method, request)))?;
        Ok(std::iter::from_fn(move || {
            let reply = block_on(async { tokio::time::timeout(PATIENCE, replies.message()).await }).unwrap();
            Some(reply.transpose()?.map(|reply| to_json(&reply)))
        }))
    }

    async fn open(&self, method: &str, request: DynamicMessage) -> Result<Streaming<DynamicMessage>, Status> {
        let method = descriptor(method);
        let path = format!("/{}/{}", method.parent_service().full_name(), method.name()).parse().unwrap();
        let (mut grpc, mut request) = (Grpc::new(self.channel.clone()), Request::new(request));
        if let Some(token) = &self.token {
            request.metadata_mut().insert("authorization", format!("Bearer {token}").parse().unwrap());
        }
        grpc.ready().await.map_err(|error| Status::unavailable(error.to_string()))?;
        Ok(grpc.server_streaming(request, path, Dynamic(method.output())).await?.into_inner())
    }
}

/// Finds "Ask" in the Optimizer service, or "package.Service/Method" anywhere.
fn descriptor(method: &str) -> MethodDescriptor {
    let (service, name) = method.split_once('/').unwrap_or(("asktell.v1.Optimizer", method));
    DESCRIPTORS.get_service_by_name(service).unwrap().methods().find(|method| method.name() == name).unwrap()
}

/// The request message of `method`, from its JSON form.
pub fn message(method: &str, request: Value) -> DynamicMessage {
    DynamicMessage::deserialize(descriptor(method).input(), request).unwrap()
}

/// JSON with the proto's field names, and with empty lists, maps and strings shown.
pub fn to_json(reply: &DynamicMessage) -> Value {
    let options = SerializeOptions::new().use_proto_field_name(true).skip_default_fields(false);
    let mut json = reply.serialize_with_options(serde_json::value::Serializer, &options).unwrap();
    drop_zero_fractions(&mut json);
    json
}

/// Shows 60.0 as 60, like grpcurl, since `serde_json` holds the two unequal.
fn drop_zero_fractions(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(drop_zero_fractions),
        Value::Object(fields) => fields.values_mut().for_each(drop_zero_fractions),
        Value::Number(number) => {
            let value = number.as_f64().unwrap();
            if value.abs() < 1e18 && (value as i64 as f64).to_bits() == value.to_bits() {
                *json = (value as i64).into();
            }
        }
        _ => {}
    }
}

/// Encodes any message, and decodes those of one type.
#[derive(Clone)]
struct Dynamic(MessageDescriptor);

impl Codec for Dynamic {
    type Encode = DynamicMessage;
    type Decode = DynamicMessage;
    type Encoder = Self;
    type Decoder = Self;

    fn encoder(&mut self) -> Self {
        self.clone()
    }

    fn decoder(&mut self) -> Self {
        self.clone()
    }
}

impl Encoder for Dynamic {
    type Item = DynamicMessage;
    type Error = Status;

    fn encode(&mut self, item: DynamicMessage, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        item.encode(buffer).map_err(|error| Status::internal(error.to_string()))
    }
}

impl Decoder for Dynamic {
    type Item = DynamicMessage;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<DynamicMessage>, Status> {
        DynamicMessage::decode(self.0.clone(), buffer).map(Some).map_err(|error| Status::internal(error.to_string()))
    }
}
