//! The admin port, which needs no token and is not for the public.

use std::sync::Arc;

use axum::routing::get;
use http::StatusCode;
use http::header::CONTENT_TYPE;
use prometheus::{Registry, TEXT_FORMAT, TextEncoder};
use tonic::service::Routes;

use crate::listener::{Handler, route};

/// Health is here too, since Kubernetes's gRPC probes cannot speak TLS.
pub(crate) fn handler(registry: Registry, health: Routes) -> Handler {
    let metrics = async move || match TextEncoder::new().encode_to_string(&registry.gather()) {
        Ok(text) => Ok(([(CONTENT_TYPE, TEXT_FORMAT)], text)),
        Err(error) => Err((StatusCode::INTERNAL_SERVER_ERROR, error.to_string())),
    };
    let router =
        health.into_axum_router().route("/metrics", get(metrics)).fallback(StatusCode::NOT_FOUND);
    let routes = Routes::from(router).prepare();
    Arc::new(move |request, _| Box::pin(route(&routes, request)))
}
