//! A visitor who follows no redirect and runs no script, and the pages that come back.

use ureq::{
    Agent,
    http::{HeaderMap, Request},
};

use crate::harness::Server;

#[derive(Clone)]
pub struct Visitor {
    address: String,
    headers: Vec<(String, String)>,
}

pub struct Page {
    pub status: u16,
    pub body: String,
    headers: HeaderMap,
}

impl Visitor {
    /// One who comes from the dashboard's own pages.
    pub fn new(server: &Server) -> Self {
        let address = server.address();
        Self { headers: vec![("origin".into(), format!("http://{address}"))], address }
    }

    /// With this header replaced, or left out if its value is empty.
    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut visitor = self.clone();
        visitor.headers.retain(|header| header.0 != name);
        visitor.headers.extend((!value.is_empty()).then(|| (name.into(), value.into())));
        visitor
    }

    pub fn get(&self, path: &str) -> Page {
        self.send("GET", path, Vec::new())
    }

    pub fn post(&self, path: &str, fields: &[(&str, &str)]) -> Page {
        let form = serde_urlencoded::to_string(fields).unwrap();
        self.with("content-type", "application/x-www-form-urlencoded").send("POST", path, form.into())
    }

    pub fn send(&self, method: &str, path: &str, body: Vec<u8>) -> Page {
        let agent: Agent =
            Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false).build().into();
        let request = Request::builder().method(method).uri(format!("http://{}{path}", self.address));
        let request = self.headers.iter().fold(request, |request, (name, value)| request.header(name, value));
        let (head, mut body) = agent.run(request.body(body).unwrap()).unwrap().into_parts();
        Page { status: head.status.as_u16(), body: body.read_to_string().unwrap(), headers: head.headers }
    }
}

impl Page {
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    /// What a reader sees, with one space wherever there was a tag.
    pub fn text(&self) -> String {
        let pieces = self.body.split('<').map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
        pieces.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ").replace("&quot;", "\"")
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text().contains(words), "no {words:?} in: {}", self.text());
        self
    }

    #[track_caller]
    pub fn refuses(&self, status: u16, words: &str) -> &Self {
        assert_eq!(self.status, status, "{}", self.text());
        self.says(words)
    }

    /// Where it sends the visitor next.
    #[track_caller]
    pub fn redirect(&self) -> &str {
        assert_eq!(self.status, 303, "{}", self.text());
        self.header("location")
    }

    /// What lies between each `start` and the `end` that follows it.
    pub fn between(&self, start: &str, end: &str) -> Vec<&str> {
        self.body.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
    }

    /// What the first input with this name holds.
    #[track_caller]
    pub fn field(&self, name: &str) -> &str {
        self.between(&format!("name=\"{name}\" value=\""), "\"")[0]
    }

    /// The name of the input that is marked as refused.
    pub fn field_at_fault(&self) -> Option<&str> {
        self.between("<input id=\"", ">").into_iter().find(|tag| tag.contains("aria-invalid"))?.split('"').next()
    }

    /// The trials that are marked in a chart with this class.
    pub fn marked(&self, class: &str) -> Vec<u32> {
        let links =
            self.between("/trials/", "</a>").into_iter().filter(|link| link.contains(&format!("class=\"{class}\"")));
        links.map(|link| link.split('"').next().unwrap().parse().unwrap()).collect()
    }
}
