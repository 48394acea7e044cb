//! A scripted model on loopback. It asks for some tool calls, and says "ok" from then on. As a
//! proxy it refuses every address but its own.

mod chat_completions;
mod messages;
mod responses;
mod script;
mod transcript;

use std::io;
use std::sync::{Arc, mpsc};

use serde_json::Value;
use tiny_http::{Header, Method, Request, Response, Server};

pub use script::{Call, Script};
pub use transcript::Transcript;

/// Half a surrogate pair as JSON spells it: valid to a host, and in no encoding.
pub const LONE_SURROGATE: &str = r"\udc80";

/// Serves until it is dropped.
pub struct ScriptedModel {
    pub url: String,
    server: Arc<Server>,
    bodies: mpsc::Receiver<Value>,
}

impl ScriptedModel {
    pub fn start(script: Script) -> io::Result<ScriptedModel> {
        let server = Arc::new(Server::http("127.0.0.1:0").map_err(io::Error::other)?);
        let url = format!("http://{}", server.server_addr());
        let (sender, bodies) = mpsc::channel();
        let serving = Arc::clone(&server);
        let own_url = url.clone();
        std::thread::spawn(move || {
            for request in serving.incoming_requests() {
                // It fails only once the other side has gone.
                let _ = serve(request, &own_url, &script, &sender);
            }
        });
        Ok(ScriptedModel {
            url,
            server,
            bodies,
        })
    }

    /// The requests so far.
    pub fn transcript(&self) -> Transcript {
        Transcript {
            requests: self.bodies.try_iter().collect(),
        }
    }
}

impl Drop for ScriptedModel {
    fn drop(&mut self) {
        self.server.unblock();
    }
}

fn serve(
    mut request: Request,
    own_url: &str,
    script: &Script,
    bodies: &mpsc::Sender<Value>,
) -> io::Result<()> {
    // A request to a proxy names the whole URL.
    let target = request.url().strip_prefix(own_url).unwrap_or(request.url());
    let answer = match (request.method(), target.split('?').next()) {
        (Method::Post, Some("/v1/chat/completions")) => chat_completions::answer,
        (Method::Post, Some("/v1/messages")) => messages::answer,
        (Method::Post, Some("/v1/responses")) => responses::answer,
        _ => return request.respond(Response::empty(404)),
    };
    let text = io::read_to_string(request.as_reader())?.replace(LONE_SURROGATE, r"\ufffd");
    let body: Value = serde_json::from_str(&text).unwrap_or_default();
    let (content_type, text) = answer(&body, script);
    bodies.send(body).map_err(io::Error::other)?;
    let header = Header::from_bytes("Content-Type", content_type).expect("the header is ASCII");
    request.respond(Response::from_string(text).with_header(header))
}
