//! Who may see and change what: other sites nothing, and visitors what their token allows.

use std::sync::Arc;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, Uri},
    middleware::Next,
    response::{IntoResponse, Response},
};
use url::{Host, Url};

use super::{problem::Problem, sign_in};
use crate::service::{Access, Role};

#[derive(Debug, Clone, Copy, Default)]
pub struct Visitor {
    pub can_change: bool,
    pub is_signed_in: bool,
}

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

const HEADERS: [(&str, &str); 6] = [
    ("content-security-policy", POLICY),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    // Under no-referrer, a browser would send our own forms with `Origin: null`.
    ("referrer-policy", "same-origin"),
    // A form from a cache would carry a request id that is used up.
    ("cache-control", "no-store"),
    ("x-frame-options", "DENY"),
];

pub async fn check_site(State(access): State<Arc<Access>>, request: Request, next: Next) -> Response {
    let mut response = match refusal(&access, &request) {
        Some(reason) => Problem::new(StatusCode::FORBIDDEN, reason).into_response(),
        None => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

pub async fn check_role(State(access): State<Arc<Access>>, mut request: Request, next: Next) -> Response {
    let pass = sign_in::pass(request.headers(), request.uri());
    let Some(role) = access.role_of_pass(pass.as_deref()) else { return sign_in::demand(&request) };
    let visitor = Visitor { can_change: role == Role::Full, is_signed_in: !access.is_open() };
    if !request.method().is_safe() && !visitor.can_change {
        let reason = "Your token is read-only, so nothing was changed. Sign in with a full token.";
        return Problem::new(StatusCode::FORBIDDEN, reason).into_response();
    }
    request.extensions_mut().insert(visitor);
    next.run(request).await
}

fn refusal(access: &Access, request: &Request) -> Option<&'static str> {
    let (headers, host) = (request.headers(), host(request.headers(), request.uri()));
    if access.is_open() && !is_beyond_rebinding(host) {
        return Some(
            "Without tokens, the dashboard answers only at localhost or an IP address. \
             Open one of those, or start the server with tokens.",
        );
    }
    let is_own = match (header(headers, "sec-fetch-site"), header(headers, "origin")) {
        // The browser's own verdict also holds behind a proxy that rewrites Host.
        (Some(site), _) => matches!(site, "same-origin" | "none"),
        (None, Some(origin)) => origin.split_once("://").is_some_and(|(_, name)| name.eq_ignore_ascii_case(host)),
        (None, None) => request.method().is_safe(),
    };
    let is_link = request.method().is_safe() && header(headers, "sec-fetch-dest") == Some("document");
    (!is_own && !is_link).then_some("This request did not come from the dashboard's own pages, so it was refused.")
}

/// Another site can point its own name at this machine, and the browser then lets it read what comes back.
fn is_beyond_rebinding(host: &str) -> bool {
    Url::parse(&format!("http://{host}"))
        .is_ok_and(|url| matches!(url.host(), Some(Host::Ipv4(_) | Host::Ipv6(_) | Host::Domain("localhost"))))
}

/// With its port. HTTP/2 puts it in the address instead of a header.
pub fn host<'a>(headers: &'a HeaderMap, uri: &'a Uri) -> &'a str {
    uri.authority().map(|authority| authority.as_str()).or(header(headers, "host")).unwrap_or_default()
}

pub fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name)?.to_str().ok()
}
