//! Calls made of bytes, which no generated client would send.

use std::convert::Infallible;

use futures_util::{StreamExt, stream};
use hoshi_proto::Refusal;
use hoshi_proto::v1::Reason;
use http_body::Frame;
use http_body_util::{BodyExt, Full, StreamBody};
use prost::Message;
use prost::bytes::Bytes;
use prost_reflect::{DescriptorPool, MethodDescriptor};
use prost_types::FileDescriptorProto;
use tonic::body::Body;
use tonic::transport::Channel;
use tonic::{Code, Status};
use tonic_reflection::pb::v1::ServerReflectionRequest;
use tonic_reflection::pb::v1::server_reflection_client::ServerReflectionClient;
use tonic_reflection::pb::v1::server_reflection_request::MessageRequest;
use tonic_reflection::pb::v1::server_reflection_response::MessageResponse;
use tower::ServiceExt;

use crate::harness::soon;

/// A message with gRPC's prefix.
pub fn framed(message: &[u8]) -> Vec<u8> {
    [&[0][..], &(message.len() as u32).to_be_bytes(), message].concat()
}

pub fn whole(bytes: Vec<u8>) -> Body {
    Body::new(Full::new(Bytes::from(bytes)))
}

/// A body that never ends.
pub fn stalled(start: Vec<u8>) -> Body {
    let start = stream::iter([Ok::<_, Infallible>(Frame::data(Bytes::from(start)))]);
    Body::new(StreamBody::new(start.chain(stream::pending())))
}

pub fn bearer(token: &str) -> (&'static str, String) {
    ("authorization", format!("Bearer {token}"))
}

/// The first message of the answer. `rpc` is as `hoshi.v1.MatchService/PlayMove`.
pub async fn call(
    channel: &Channel,
    rpc: &str,
    headers: &[(&str, String)],
    body: Body,
) -> Result<Vec<u8>, Status> {
    let request = http::Request::post(format!("/{rpc}")).header("content-type", "application/grpc");
    let request = headers
        .iter()
        .fold(request, |request, (name, value)| request.header(*name, value.as_bytes()));
    let answering = async {
        let response = channel.clone().oneshot(request.body(body).unwrap()).await;
        let response = response.map_err(|error| Status::from_error(error.into()))?;
        if let Some(status) = Status::from_header_map(response.headers()) {
            return Err(status);
        }
        let (mut body, mut bytes) = (response.into_body(), Vec::new());
        loop {
            if let Some(([_, length @ ..], rest)) = bytes.split_first_chunk::<5>()
                && let Some(message) = rest.get(..u32::from_be_bytes(*length) as usize)
            {
                return Ok(message.to_vec());
            }
            match body.frame().await.expect("an answer has trailers")?.into_data() {
                Ok(data) => bytes.extend_from_slice(&data),
                Err(end) => {
                    return Err(Status::from_header_map(end.trailers_ref().unwrap()).unwrap());
                }
            }
        }
    };
    soon(rpc, answering).await
}

/// Why a call was refused, if it was. Every refusal must say so in its details and in plain text.
#[track_caller]
pub fn why<T>(answer: &Result<T, Status>) -> Option<Reason> {
    let status = answer.as_ref().err().filter(|status| status.code() != Code::Ok)?;
    let refusal = Refusal::from_status(status).unwrap_or_else(|| panic!("no reason: {status:?}"));
    assert_eq!(status.metadata().get("hoshi-reason").unwrap(), refusal.reason.wire_name());
    Some(refusal.reason)
}

pub fn name(method: &MethodDescriptor) -> String {
    format!("{}/{}", method.parent_service().full_name(), method.name())
}

/// Every RPC of every service that a server's reflection lists.
pub async fn reflected(channel: &Channel) -> Vec<MethodDescriptor> {
    let ask = async |question| {
        let request = ServerReflectionRequest { message_request: Some(question), host: "".into() };
        let mut client = ServerReflectionClient::new(channel.clone());
        let answers = client.server_reflection_info(stream::iter([request])).await.unwrap();
        answers.into_inner().message().await.unwrap().unwrap().message_response.unwrap()
    };
    let MessageResponse::ListServicesResponse(listed) =
        ask(MessageRequest::ListServices(String::new())).await
    else {
        panic!("reflection lists no services");
    };
    let names: Vec<_> = listed.service.into_iter().map(|service| service.name).collect();

    let mut files: Vec<FileDescriptorProto> = Vec::new();
    let mut wanted: Vec<_> =
        names.iter().cloned().map(MessageRequest::FileContainingSymbol).collect();
    while let Some(question) = wanted.pop() {
        let MessageResponse::FileDescriptorResponse(found) = ask(question).await else {
            panic!("reflection lacks a file");
        };
        let file = FileDescriptorProto::decode(&*found.file_descriptor_proto[0]).unwrap();
        if files.iter().all(|known| known.name != file.name) {
            wanted.extend(file.dependency.iter().cloned().map(MessageRequest::FileByFilename));
            files.push(file);
        }
    }
    let mut pool = DescriptorPool::new();
    pool.add_file_descriptor_protos(files).unwrap();
    let services = names.iter().map(|name| pool.get_service_by_name(name).unwrap());
    services.flat_map(|service| service.methods().collect::<Vec<_>>()).collect()
}
