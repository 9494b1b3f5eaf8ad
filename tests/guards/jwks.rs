//! Tokens that an identity provider signs.

use std::fs;
use std::time::Instant;

use futures_util::future::join_all;
use hoshi_proto::v1::Reason::{self, KeysUnavailable, TokenExpired, TokenInvalid};
use hoshi_server::Role;
use jsonwebtoken::Algorithm::{ES256, ES384, EdDSA, HS256, PS256, RS256};
use jsonwebtoken::{EncodingKey, Header};
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::provider::{Provider, Signer, key_set};
use super::*;

async fn verdict(server: &Server, token: &str) -> Option<Reason> {
    raw::why(&ping(&Client::new(server.channel(), token).unwrap()).await)
}

async fn reading(document: &str, flags: &[&str]) -> (Server, NamedTempFile) {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, document).unwrap();
    let mut command = rules(flags);
    command.args(["--jwks-refresh", "100ms", "--jwks-file"]).arg(file.path());
    (Server::start(command).await, file)
}

async fn fetching(provider: &Provider) -> Server {
    let ca = provider.authority.file("ca");
    Server::start(rules(&["--jwks-url", &provider.url, "--ca-file", &ca, "--jwks-refresh", "1h"]))
        .await
}

#[tokio::test]
async fn a_key_counts_from_when_it_is_in_the_file_until_it_is_removed() {
    let (old, new) = (Signer::new("old", ES256), Signer::new("new", ES384));
    let [by_old, by_new] = [&old, &new].map(|signer| signer.token(&Value::Null));
    let (mut server, file) = reading(&key_set(&[&old]), &[]).await;
    assert_eq!(verdict(&server, &by_old).await, None);
    assert_eq!(verdict(&server, &by_new).await, Some(TokenInvalid));

    fs::write(&file, "{\"keys\": [").unwrap();
    server.process.says("keeping the old JWKS").await;
    assert_eq!(verdict(&server, &old.token(&json!({"sub": "shiro"}))).await, None);

    fs::write(&file, key_set(&[&new])).unwrap();
    assert_eq!(verdict(&server, &by_new).await, None);
    assert_eq!(verdict(&server, &by_old).await, Some(TokenInvalid));
}

#[tokio::test]
async fn an_unknown_key_is_fetched_at_once_but_a_flood_of_them_does_not_flood_the_provider() {
    let (old, new) = (Signer::new("old", ES256), Signer::new("new", EdDSA));
    let (provider, began) = (Provider::start(key_set(&[&old])).await, Instant::now());
    let server = fetching(&provider).await;
    assert_eq!(verdict(&server, &old.token(&Value::Null)).await, None);

    provider.publish(key_set(&[&old, &new]));
    assert_eq!(verdict(&server, &new.token(&Value::Null)).await, None);

    let made_up: Vec<_> =
        (0..30).map(|id| Signer::new(&id.to_string(), ES256).token(&Value::Null)).collect();
    let verdicts = join_all(made_up.iter().map(|token| verdict(&server, token))).await;
    assert_eq!(verdicts, [Some(TokenInvalid); 30]);
    assert!(
        provider.fetches() as u64 <= 1 + began.elapsed().as_secs() / 2,
        "{}",
        provider.fetches()
    );
}

#[tokio::test]
async fn a_provider_in_trouble_stops_only_the_tokens_whose_keys_are_not_known() {
    let (old, new) = (Signer::new("old", ES256), Signer::new("new", ES256));
    let oversized = key_set(&[&old, &new]) + &" ".repeat(1 << 20);
    let provider = Provider::start("<html>".into()).await;
    let server = fetching(&provider).await;
    assert_eq!(verdict(&server, &old.token(&Value::Null)).await, Some(KeysUnavailable));
    assert_eq!(verdict(&server, &token("kuro", Role::Player)).await, None);

    provider.publish(key_set(&[&old]));
    assert_eq!(verdict(&server, &old.token(&Value::Null)).await, None);

    provider.publish(oversized);
    assert_eq!(verdict(&server, &new.token(&Value::Null)).await, Some(KeysUnavailable));
    assert_eq!(verdict(&server, &old.token(&json!({"sub": "shiro"}))).await, None);
}

#[tokio::test]
async fn a_key_signs_only_by_its_own_algorithm() {
    let (rsa, symmetric) = (Signer::new("rsa", RS256), Signer::new("oct", HS256));
    let (sealing, unnamed) = (Signer::new("enc", ES256), Signer::new("any", ES256));
    let mut for_encryption = sealing.public();
    for_encryption["use"] = "enc".into();
    let keys =
        [json!({"kty": "new"}), rsa.public(), symmetric.public(), for_encryption, unnamed.public()];
    let (server, _file) = reading(&json!({"keys": keys}).to_string(), &[]).await;
    let unnamed = Signer { header: Header::new(ES256), ..unnamed };
    for token in [rsa.token(&Value::Null), unnamed.token(&Value::Null)] {
        assert_eq!(verdict(&server, &token).await, None);
    }

    let posing = |alg, key| Signer { header: Header { alg, ..rsa.header.clone() }, key };
    let public_as_secret = EncodingKey::from_secret(rsa.public().to_string().as_bytes()).unwrap();
    let claims = rsa.token(&Value::Null).split('.').nth(1).unwrap().to_owned();
    for (what, token) in [
        ("a public key as the secret", posing(HS256, public_as_secret).token(&Value::Null)),
        ("an undeclared algorithm", posing(PS256, rsa.key.clone()).token(&Value::Null)),
        ("another key under a known id", Signer::new("any", ES256).token(&Value::Null)),
        ("a published secret", symmetric.token(&Value::Null)),
        ("a key for encryption", sealing.token(&Value::Null)),
        ("the algorithm none", format!("eyJhbGciOiJub25lIn0.{claims}.")),
    ] {
        assert_eq!(verdict(&server, &token).await, Some(TokenInvalid), "{what}");
    }
}

#[tokio::test]
async fn issuer_audience_and_expiry_are_checked_whoever_signs_but_hoshis_own_tokens_pass() {
    let provider = Signer::new("key", ES256);
    let flags = ["--token-issuer", "door", "--token-audience", "club"];
    let (server, _file) = reading(&key_set(&[&provider]), &flags).await;
    let key = EncodingKey::from_secret(SECRET.as_bytes()).unwrap();
    for signer in [&provider, &Signer { header: Header::new(HS256), key }] {
        for (claims, expected) in [
            (json!({"iss": "door", "aud": "club"}), None),
            (json!({"iss": "door", "aud": ["shop", "club"]}), None),
            (json!({"iss": "door", "aud": "club", "exp": 1}), Some(TokenExpired)),
            (json!({"iss": "door", "aud": "club", "exp": null}), Some(TokenInvalid)),
            (json!({"iss": "door", "aud": "shop"}), Some(TokenInvalid)),
            (json!({"iss": "window", "aud": "club"}), Some(TokenInvalid)),
            (json!({"iss": "door"}), Some(TokenInvalid)),
            (json!({"aud": "club"}), Some(TokenInvalid)),
            (json!({}), Some(TokenInvalid)),
        ] {
            assert_eq!(verdict(&server, &signer.token(&claims)).await, expected, "{claims}");
        }
    }
    let posing = provider.token(&json!({"iss": "hoshi"}));
    assert_eq!(verdict(&server, &posing).await, Some(TokenInvalid));

    let printed = hoshi(["token", "kuro"]).env("HOSHI_TOKEN_SECRET", SECRET).output().unwrap();
    assert_eq!(verdict(&server, str::from_utf8(&printed.stdout).unwrap().trim()).await, None);
    assert_eq!(verdict(&server, &token("match", Role::Service)).await, None);
    let lapsed = sign(&hoshi_server::Claims {
        exp: 1,
        ..hoshi_server::Claims::new("kuro", Role::Player, PATIENCE)
    });
    assert_eq!(verdict(&server, &lapsed).await, Some(TokenExpired));
}

#[tokio::test]
async fn a_token_for_any_of_several_audiences_is_taken() {
    let provider = Signer::new("key", ES256);
    let (server, _file) = reading(&key_set(&[&provider]), &["--token-audience", "ios,web"]).await;
    for (audience, expected) in [("ios", None), ("web", None), ("shop", Some(TokenInvalid))] {
        let token = provider.token(&json!({"aud": audience}));
        assert_eq!(verdict(&server, &token).await, expected, "{audience}");
    }
}

#[tokio::test]
async fn an_rsa_modulus_may_have_a_leading_zero_or_padding() {
    let mut signer = Signer::new("rsa", RS256);
    let public = signer.public();
    let modulus = public["n"].as_str().unwrap();
    // Four letters of base64 are three whole bytes, and 256 bytes leave room for two of padding.
    let spellings = [
        ("zeros", format!("AAAA{modulus}")),
        ("padded", format!("{modulus}==")),
        ("standard", format!("AAAA{}==", modulus.replace('-', "+").replace('_', "/"))),
    ];
    let keys =
        spellings.iter().map(|(id, n)| json!({"kty": "RSA", "kid": id, "n": n, "e": "AQAB"}));
    let (server, _file) = reading(&json!({"keys": Vec::from_iter(keys)}).to_string(), &[]).await;
    for (id, _) in spellings {
        signer.header.kid = Some(id.into());
        assert_eq!(verdict(&server, &signer.token(&Value::Null)).await, None, "{id}");
    }
}

#[tokio::test]
async fn a_jwks_that_can_never_work_stops_the_start() {
    let file = NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    for (document, words) in
        [("[", "is not a JWKS"), (&key_set(&[&Signer::new("oct", HS256)]), "has no RSA")]
    {
        fs::write(&file, document).unwrap();
        refuses_to_start(rules(&["--jwks-file", path]), words).await;
    }
    refuses_to_start(rules(&["--jwks-file", &format!("{path}.absent")]), "cannot be read").await;
    refuses_to_start(rules(&["--jwks-url", "ftp://localhost/keys"]), "an http or https URL").await;
}
