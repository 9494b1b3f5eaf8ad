//! Reads the role in a token that an identity provider has signed.

use serde_json::Value;

use crate::Role;

/// Of several roles in a list, the first here is taken. A provider never grants `service`.
const GRANTABLE: [Role; 3] = [Role::Admin, Role::Moderator, Role::Backend];

/// The role that the claim at `path` grants, if it grants more than a player has. The claim is a
/// string or a list of them.
pub(crate) fn granted(claims: &Value, path: &str) -> Option<Role> {
    let claim = find(claims, path)?;
    let names = claim.as_array().map_or(std::slice::from_ref(claim), Vec::as_slice);
    let is_named = |role: &Role| names.iter().any(|name| named(name) == Some(*role));
    GRANTABLE.into_iter().find(is_named)
}

/// The role that a claim's value names, if it is one of Hoshi's.
pub(crate) fn named(value: &Value) -> Option<Role> {
    value.as_str()?.parse().ok()
}

/// Dots lead into objects. A name may have dots of its own, as a URL does.
fn find<'a>(value: &'a Value, path: &str) -> Option<&'a Value> {
    value.get(path).or_else(|| {
        let mut dots = path.match_indices('.');
        dots.find_map(|(dot, _)| find(value.get(&path[..dot])?, &path[dot + 1..]))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_role_is_found_where_each_provider_puts_it() {
        let claims = json!({
            "roles": ["service", 7, "moderator"],
            "realm_access": {"roles": ["backend", "offline_access", "admin"]},
            "resource_access": {"go.example.org": {"roles": ["backend"]}},
            "https://example.org/role": "moderator",
            "role": "service",
        });
        for (path, role) in [
            ("roles", Some(Role::Moderator)),
            ("realm_access.roles", Some(Role::Admin)),
            ("resource_access.go.example.org.roles", Some(Role::Backend)),
            ("https://example.org/role", Some(Role::Moderator)),
            ("role", None),
            ("realm_access", None),
            ("roles.", None),
        ] {
            assert_eq!(granted(&claims, path), role, "{path}");
        }
    }
}
