//! Text that is known to come from a secret store, where a value needs no name or shape.

use super::hit::{DataKind, Hit};

pub fn find(text: &str, hits: &mut Vec<Hit>) {
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        let value = line
            .trim_end()
            .rsplit(['\t', '='])
            .next()
            .unwrap_or_default();
        let end = start + line.trim_end().len();
        let is_mixed = value.contains(|c: char| c.is_ascii_digit())
            && value.contains(|c: char| c.is_ascii_alphabetic());
        if value.len() >= 8 && is_mixed && !value.contains([' ', '/', '"', '\'']) {
            hits.push(Hit {
                kind: DataKind::Credential,
                span: end - value.len()..end,
            });
        }
        start += line.len();
    }
}
