//! A static web server on loopback, with no special headers unless a test asks for them.

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use anyhow::{Context, Result};
use tiny_http::{Header, Response};

/// What the server sends for one path.
pub struct Reply {
    /// The bytes.
    pub body: Vec<u8>,
    /// The `Content-Type` header.
    pub content_type: &'static str,
    /// The `Content-Security-Policy` header.
    pub policy: Option<&'static str>,
}

impl Reply {
    /// An HTML page.
    pub fn html(text: &str) -> Self {
        Self { body: text.into(), content_type: content_type("html"), policy: None }
    }

    /// The file at `path`, relative to `folder` and inside it. A folder gives its `index.html`.
    pub fn file(folder: &Path, path: &str) -> Option<Self> {
        let inside = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        let mut file = inside.then(|| folder.join(path))?;
        if file.is_dir() {
            file.push("index.html");
        }
        let content_type = content_type(file.extension()?.to_str()?);
        Some(Self { body: fs::read(file).ok()?, content_type, policy: None })
    }
}

fn content_type(extension: &str) -> &'static str {
    match extension {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "json" => "application/json",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        "wasm" => "application/wasm",
        _ => "application/octet-stream",
    }
}

/// A running server. It stops when dropped.
pub struct Server {
    http: Arc<tiny_http::Server>,
    requests: Arc<Mutex<Vec<String>>>,
    /// The address of its root, ending in a slash.
    pub url: String,
}

impl Server {
    /// Serves a folder on a free port.
    pub fn folder(folder: PathBuf) -> Result<Self> {
        Self::start(0, move |path| Reply::file(&folder, path))
    }

    /// Answers each path, given without its leading slash and query. Port 0 takes a free one.
    pub fn start(
        port: u16,
        answer: impl Fn(&str) -> Option<Reply> + Send + 'static,
    ) -> Result<Self> {
        let http = tiny_http::Server::http(("127.0.0.1", port))
            .map_err(anyhow::Error::from_boxed)
            .with_context(|| format!("cannot listen on port {port}"))?;
        let url = format!("http://{}/", http.server_addr());
        let server = Self { http: Arc::new(http), requests: Arc::default(), url };
        let (http, requests) = (server.http.clone(), server.requests.clone());
        thread::spawn(move || {
            for request in http.incoming_requests() {
                let path = request.url().split('?').next().unwrap_or("").trim_start_matches('/');
                requests.lock().expect("no holder panics").push(path.to_owned());
                let response = match answer(path) {
                    Some(reply) => response(reply),
                    None => Response::from_string("Not found").with_status_code(404),
                };
                // A browser may be slow to read, or hang up. Neither must hold up the next request.
                thread::spawn(|| request.respond(response));
            }
        });
        Ok(server)
    }

    /// The paths asked for since the last call.
    pub fn take_requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().expect("no holder panics"))
    }
}

fn response(reply: Reply) -> Response<std::io::Cursor<Vec<u8>>> {
    let header = |name: &str, value: &str| Header::from_bytes(name, value).expect("ASCII headers");
    let mut response = Response::from_data(reply.body)
        .with_header(header("Content-Type", reply.content_type))
        .with_header(header("Cache-Control", "no-cache"));
    if let Some(policy) = reply.policy {
        response.add_header(header("Content-Security-Policy", policy));
    }
    response
}

impl Drop for Server {
    fn drop(&mut self) {
        self.http.unblock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_inside_the_folder_are_served() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        assert!(Reply::file(&folder, "lib.rs").is_some());
        assert!(Reply::file(&folder, "../Cargo.toml").is_none());
        assert!(Reply::file(&folder, folder.join("lib.rs").to_str().unwrap()).is_none());
    }
}
