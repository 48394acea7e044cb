//! Reading what the host sends.

use std::io::Read;

use crate::error::Result;
use crate::host::{Caller, HookEvent, HookSpec, Host, unreadable};
use crate::i18n::notice;
use crate::sys::process;

const MAX_PAYLOAD: u64 = 64 << 20;

pub fn receive(host: &dyn Host, hook: &HookSpec) -> Result<(Caller, HookEvent)> {
    process::widen_input_pipe();
    let mut payload = Vec::new();
    std::io::stdin()
        .lock()
        .take(MAX_PAYLOAD + 1)
        .read_to_end(&mut payload)
        .map_err(unreadable)?;
    if payload.len() as u64 > MAX_PAYLOAD {
        return Err(notice!("limit-payload-size", limit = MAX_PAYLOAD >> 20).into());
    }
    host.decode(hook, &payload)
        .or_else(|_| host.decode(hook, without_lone_surrogates(&mut payload)))
}

/// JavaScript and Python write half an emoji as an escape that no Rust string can hold. It becomes
/// U+FFFD.
fn without_lone_surrogates(json: &mut [u8]) -> &[u8] {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        match (unit(json, at), unit(json, at + 6)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => at += 6,
            (Some(0xD800..=0xDFFF), _) => json[at..at + 6].copy_from_slice(b"\\ufffd"),
            _ => {}
        }
        at += 2;
    }
    json
}
