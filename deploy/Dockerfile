# From the repository's root:
#   docker build --file deploy/Dockerfile --tag hoshi:dev .
#   docker build --file deploy/Dockerfile --tag hoshi-loadtest:dev --target loadtest .

ARG BUILDER_IMAGE=docker.io/library/rust:1.95-bookworm
# Any base needs the builder's glibc, libgcc, and CA certificates in /etc/ssl/certs.
ARG RUNTIME_IMAGE=gcr.io/distroless/cc-debian12:nonroot

FROM ${BUILDER_IMAGE} AS builder
WORKDIR /src
COPY . .
ENV CARGO_PROFILE_RELEASE_STRIP=symbols
RUN cargo build --locked --release --package hoshi

FROM builder AS loadtest-builder
RUN cargo build --locked --release --package hoshi-loadtest

FROM ${RUNTIME_IMAGE} AS loadtest
COPY --from=loadtest-builder /src/target/release/hoshi-loadtest /usr/local/bin/
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/hoshi-loadtest"]

FROM ${RUNTIME_IMAGE} AS hoshi
COPY --from=builder /src/target/release/hoshi /usr/local/bin/
USER 65532:65532
ENV HOSHI_LISTEN=0.0.0.0:50051 HOSHI_ADMIN_LISTEN=0.0.0.0:9464
EXPOSE 50051 9464
ENTRYPOINT ["/usr/local/bin/hoshi"]
