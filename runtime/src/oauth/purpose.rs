//! Tells an access token from the other tokens that an issuer signs with the same keys.

use serde_json::Value;

use super::claims::is_entra_access_token;

/// Refuses a token that is marked as something else, and says whether the rest is surely an access token.
/// `media_type` is the header's `typ`.
pub(super) fn check(media_type: Option<&str>, claims: &Value) -> Result<bool, String> {
    let lower = |text: Option<&str>| text.unwrap_or_default().to_ascii_lowercase();
    let media_type = lower(media_type);
    let media_type = media_type.trim_start_matches("application/");
    // Cognito's claim, and Keycloak's.
    let (token_use, kind) = (lower(claims["token_use"].as_str()), lower(claims["typ"].as_str()));
    let has = |name: &str| !claims[name].is_null();
    let is_marked = media_type == "at+jwt" || token_use == "access" || kind == "bearer";
    let has_scopes = has("scope") || has("scp");
    let signs = [
        ("typ", media_type.ends_with("+jwt") && media_type != "at+jwt"),
        ("typ", ["id", "logout", "offline", "refresh"].contains(&&*kind)),
        ("token_use", has("token_use") && token_use != "access"),
        ("events", has("events")),
        ("at_hash", has("at_hash") && !is_marked),
        ("c_hash", has("c_hash") && !is_marked),
        ("nonce", has("nonce") && !is_marked && !has_scopes),
    ];
    if let Some((name, _)) = signs.into_iter().find(|(_, shows)| *shows) {
        return Err(format!("its `{name}` shows that it is no access token"));
    }
    Ok(is_marked || has_scopes || is_entra_access_token(claims))
}
