//! A scripted model on loopback. It asks for one tool call, and says "ok" from then on.

mod chat_completions;
mod messages;
mod script;

use std::io;
use std::sync::{Arc, mpsc};

use serde_json::Value;
use tiny_http::{Header, Request, Response, Server};

pub use script::Script;

/// Serves until it is dropped.
pub struct ScriptedModel {
    pub url: String,
    server: Arc<Server>,
    bodies: mpsc::Receiver<Value>,
}

impl ScriptedModel {
    pub fn start(script: Script) -> io::Result<ScriptedModel> {
        let server = Arc::new(Server::http("127.0.0.1:0").map_err(io::Error::other)?);
        let (sender, bodies) = mpsc::channel();
        let serving = Arc::clone(&server);
        std::thread::spawn(move || {
            for mut request in serving.incoming_requests() {
                let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
                // Either fails only once the other side has gone.
                let _ = sender.send(body.clone());
                let _ = respond(request, &body, &script);
            }
        });
        Ok(ScriptedModel {
            url: format!("http://{}", server.server_addr()),
            server,
            bodies,
        })
    }

    /// The bodies of the requests so far, as JSON text.
    pub fn received(&self) -> String {
        self.bodies
            .try_iter()
            .map(|body| body.to_string())
            .collect()
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn respond(request: Request, body: &Value, script: &Script) -> io::Result<()> {
    let (content_type, text) = match request.url().split('?').next() {
        Some("/v1/chat/completions") => chat_completions::answer(body, script),
        Some("/v1/messages") => messages::answer(body, script),
        _ => return request.respond(Response::empty(404)),
    };
    let header = Header::from_bytes("Content-Type", content_type).expect("the header is ASCII");
    request.respond(Response::from_string(text).with_header(header))
}
