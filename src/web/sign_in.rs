//! Signing in with a token, for a pass that the browser keeps in a cookie that scripts cannot read.

use std::sync::Arc;

use axum::{
    Form,
    extract::{Request, State},
    http::{
        HeaderMap, StatusCode, Uri,
        header::{COOKIE, SET_COOKIE},
    },
    response::{IntoResponse, Redirect, Response},
};
use maud::html;
use url::form_urlencoded;

use super::{
    fields::Fields,
    guard::{Visitor, header, host},
    layout,
};
use crate::service::Access;

/// Browsers share cookies among the ports of a host, so each server names its own.
fn cookie_name(headers: &HeaderMap, uri: &Uri) -> String {
    let port = host(headers, uri).rsplit(':').next().and_then(|port| port.parse::<u16>().ok());
    format!("asktell-{}", port.unwrap_or_default())
}

pub fn pass(headers: &HeaderMap, uri: &Uri) -> Option<String> {
    let name = cookie_name(headers, uri);
    let cookies = headers.get_all(COOKIE).iter().flat_map(|line| line.as_bytes().split(|byte| *byte == b';'));
    let mut pairs = cookies.flat_map(|cookie| form_urlencoded::parse(cookie.trim_ascii()));
    pairs.find(|pair| pair.0 == name).map(|pair| pair.1.into_owned())
}

/// The sign-in page, in place of the one that was asked for.
pub fn demand(request: &Request) -> Response {
    let advice = "Not saved. To keep what you typed, sign in from another tab, then reload this one.";
    let next = request.uri().path_and_query().map_or("/", |path| path.as_str());
    page(next, (!request.method().is_safe()).then_some(advice))
}

pub async fn home() -> Redirect {
    Redirect::to("/")
}

pub async fn submit(
    State(access): State<Arc<Access>>,
    headers: HeaderMap,
    uri: Uri,
    Form(fields): Form<Fields>,
) -> Response {
    let (token, next) = (fields.get("token").trim(), fields.get("next"));
    if access.role(Some(token)).is_none() {
        return page(next, Some("The server does not know this token. Check it, and try again."));
    }
    let is_local = next.starts_with("/studies/") && next.bytes().all(|byte| byte.is_ascii_graphic());
    with_cookie(&headers, &uri, &Access::pass(token), if is_local { next } else { "/" })
}

pub async fn leave(headers: HeaderMap, uri: Uri) -> Response {
    with_cookie(&headers, &uri, "; Max-Age=0", "/")
}

fn with_cookie(headers: &HeaderMap, uri: &Uri, value: &str, next: &str) -> Response {
    let is_secure = header(headers, "origin").is_some_and(|origin| origin.starts_with("https:"));
    let secure = if is_secure { "; Secure" } else { "" };
    let cookie = format!("{}={value}; Path=/; HttpOnly; SameSite=Lax{secure}", cookie_name(headers, uri));
    ([(SET_COOKIE, cookie)], Redirect::to(next)).into_response()
}

fn page(next: &str, refusal: Option<&str>) -> Response {
    let form = html! {
        form.card.narrow method="post" action="/sign-in" {
            h1 { "Sign in" }
            p.hint { "This server needs a token. Whoever runs it can give you one." }
            @if let Some(refusal) = refusal { p.notice.refused role="alert" { (refusal) } }
            input type="hidden" name="next" value=(next);
            label { "Token" input type="password" name="token" autocomplete="current-password" required autofocus; }
            p { button.primary { "Sign in" } }
        }
    };
    (StatusCode::UNAUTHORIZED, layout::page("Sign in", Visitor::default(), form)).into_response()
}
