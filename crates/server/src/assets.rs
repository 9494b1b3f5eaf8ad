//! Files built into the binary, served beside the RPCs so that a page calls its own origin.

use std::future::{Ready, ready};
use std::sync::Arc;
use std::task::{Context, Poll};

use axum::body::Bytes;
use futures_util::future::Either;
use http::header::{self, HeaderName, HeaderValue};
use http::{Method, Request, Response};
use tonic::body::Body;
use tower::Service;

/// Nothing inline and nothing from elsewhere, and no way for a script to turn text into markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; trusted-types 'none'";

/// A file that needs no token.
pub struct Asset {
    pub path: String,
    pub content_type: &'static str,
    pub body: Bytes,
}

#[derive(Clone)]
pub(crate) struct Assets<S> {
    pub inner: S,
    pub assets: Arc<[Asset]>,
}

impl<S> Service<Request<Body>> for Assets<S>
where
    S: Service<Request<Body>, Response = Response<Body>>,
{
    type Response = Response<Body>;
    type Error = S::Error;
    type Future = Either<S::Future, Ready<Result<Response<Body>, S::Error>>>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        if request.method() == Method::GET {
            let path = request.uri().path().trim_end_matches('/');
            if let Some(asset) = self.assets.iter().find(|asset| asset.path == path) {
                return Either::Right(ready(Ok(asset.response())));
            }
        }
        Either::Left(self.inner.call(request))
    }
}

impl Asset {
    fn response(&self) -> Response<Body> {
        let headers: [(HeaderName, &'static str); 5] = [
            (header::CONTENT_TYPE, self.content_type),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::REFERRER_POLICY, "no-referrer"),
            // The files of two versions must not meet in a browser.
            (header::CACHE_CONTROL, "no-store"),
        ];
        let mut response = Response::new(Body::new(axum::body::Body::from(self.body.clone())));
        response
            .headers_mut()
            .extend(headers.map(|(name, value)| (name, HeaderValue::from_static(value))));
        response
    }
}
