//! Runs of bytes.

/// The end of the run of bytes from `start` that satisfy `keep`.
pub fn run_end(bytes: &[u8], start: usize, keep: impl Fn(u8) -> bool) -> usize {
    bytes[start..]
        .iter()
        .position(|byte| !keep(*byte))
        .map_or(bytes.len(), |length| start + length)
}

/// The start of the run of at most `limit` bytes before `end` that satisfy `keep`.
pub fn run_start(bytes: &[u8], end: usize, limit: usize, keep: impl Fn(u8) -> bool) -> usize {
    end - bytes[..end]
        .iter()
        .rev()
        .take(limit)
        .take_while(|byte| keep(**byte))
        .count()
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}
