//! Just enough of an HTTP server to play a model on loopback.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, PoisonError};

use serde_json::Value;

/// Answers a request's path and JSON body with a content type and a body, or with nothing for 404.
type Answer = dyn Fn(&str, &Value) -> Option<(&'static str, String)> + Send + Sync;

/// Serves until the process ends.
pub struct Server {
    pub url: String,
    bodies: Arc<Mutex<Vec<String>>>,
}

impl Server {
    pub fn start(answer: Arc<Answer>) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let server = Server { url: format!("http://{}", listener.local_addr()?), bodies: Arc::default() };
        let bodies = server.bodies.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (answer, bodies) = (answer.clone(), bodies.clone());
                std::thread::spawn(move || respond(&stream, &*answer, &bodies));
            }
        });
        Ok(server)
    }

    /// The JSON bodies received so far.
    pub fn received(&self) -> Vec<String> {
        self.bodies.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

fn respond(mut stream: &TcpStream, answer: &Answer, bodies: &Mutex<Vec<String>>) -> io::Result<()> {
    let mut reader = BufReader::new(stream).take(16 << 20);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let path = head.first().and_then(|line| line.split([' ', '?']).nth(1)).unwrap_or_default();
    let length =
        head.iter().find_map(|line| line.to_ascii_lowercase().strip_prefix("content-length:")?.trim().parse().ok());
    let body: Value = serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
    if !body.is_null() {
        bodies.lock().unwrap_or_else(PoisonError::into_inner).push(body.to_string());
    }
    let (status, (kind, text)) =
        answer(path, &body).map_or(("404 Not Found", ("text/plain", String::new())), |found| ("200 OK", found));
    write!(
        stream,
        "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n{text}",
        text.len()
    )
}
