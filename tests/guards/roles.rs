//! Which claim gives a token its role.

use hoshi_proto::v1::Reason;
use hoshi_server::Role::{self, Admin, Backend, Moderator, Player, Service};
use jsonwebtoken::Algorithm::{ES256, HS256};
use jsonwebtoken::{EncodingKey, Header};
use serde_json::{Value, json};

use super::provider::{Signer, key_set};
use super::raw::{bearer, framed, whole, why};
use super::*;

async fn trusting(provider: &Signer, role_claim: Option<&str>) -> (Server, TempDir) {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("jwks.json");
    std::fs::write(&file, key_set(&[provider])).unwrap();
    let mut command = hoshi(["dev", "--data-dir"]);
    command.arg(folder.path()).arg("--jwks-file").arg(file).env("HOSHI_TOKEN_SECRET", SECRET);
    command.envs(role_claim.map(|claim| ("HOSHI_ROLE_CLAIM", claim)));
    (Server::start(command).await, folder)
}

/// Tells the role by what the token may call.
async fn role_of(server: &Server, signer: &Signer, claims: &Value) -> Role {
    let (channel, caller) = (server.channel(), [bearer(&signer.token(claims))]);
    for (role, rpc) in [
        (Service, "EnforcementService/GetEvidence"),
        (Admin, "ModerationService/ListAuditEvents"),
        (Moderator, "ModerationService/ListCases"),
        (Backend, "MatchService/CreateGame"),
        (Player, "LobbyService/ListGames"),
    ] {
        let rpc = format!("hoshi.v1.{rpc}");
        match why(&raw::call(&channel, &rpc, &caller, whole(framed(&[]))).await) {
            Some(Reason::RoleForbidden) => {}
            Some(Reason::TokenInvalid) => break,
            _ => return role,
        }
    }
    panic!("{claims} is refused");
}

#[tokio::test]
async fn a_providers_own_role_claim_grants_nothing() {
    let provider = Signer::new("key", ES256);
    let (server, _folder) = trusting(&provider, None).await;
    for role in ["admin", "moderator", "backend", "service"] {
        assert_eq!(role_of(&server, &provider, &json!({"role": role})).await, Player, "{role}");
    }
}

#[tokio::test]
async fn a_provider_grants_roles_in_the_claim_that_the_operator_names() {
    let provider = Signer::new("key", ES256);
    let (server, _folder) = trusting(&provider, Some("realm_access.roles")).await;
    for (roles, expected) in [
        (json!(["offline_access", "moderator"]), Moderator),
        (json!("backend"), Backend),
        (json!(["moderator", "admin"]), Admin),
        (json!(["service"]), Player),
        (json!(null), Player),
    ] {
        let claims = json!({"role": "admin", "realm_access": {"roles": roles}});
        assert_eq!(role_of(&server, &provider, &claims).await, expected, "{claims}");
    }
}

#[tokio::test]
async fn a_role_that_is_not_known_is_a_player() {
    let provider = Signer::new("key", ES256);
    let (server, _folder) = trusting(&provider, Some("role")).await;
    let key = EncodingKey::from_secret(SECRET.as_bytes()).unwrap();
    for signer in [&provider, &Signer { header: Header::new(HS256), key }] {
        for (role, expected) in
            [(json!("authenticated"), Player), (json!(7), Player), (json!("admin"), Admin)]
        {
            assert_eq!(role_of(&server, signer, &json!({"role": role})).await, expected, "{role}");
        }
    }
}
