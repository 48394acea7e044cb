//! Making the finders' hits into a list in which none overlaps another, or a mask.

use std::ops::Range;

use memchr::memmem;

use super::hit::{Hit, MASK_PREFIX};
use super::scan::run_end;

pub fn resolve(text: &str, hits: Vec<Hit>) -> Vec<Hit> {
    if hits.is_empty() {
        return hits;
    }
    let mut hits = outside_masks(text, hits);
    hits.sort_by_key(|hit| hit.span.start);
    hits.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        if overlaps {
            kept.kind = kept.kind.min(next.kind);
            kept.span.end = kept.span.end.max(next.span.end);
        }
        overlaps
    });
    hits
}

fn outside_masks(text: &str, hits: Vec<Hit>) -> Vec<Hit> {
    let masks: Vec<_> = masks_in(text.as_bytes()).collect();
    let mut parts = Vec::with_capacity(hits.len());
    for Hit { kind, mut span } in hits {
        let first = masks.partition_point(|mask| mask.end <= span.start);
        let end = span.end;
        for mask in masks[first..].iter().take_while(|mask| mask.start < end) {
            let before = span.start..mask.start;
            parts.push(Hit { kind, span: before });
            span.start = mask.end;
        }
        parts.push(Hit { kind, span });
    }
    parts.retain(|part| !part.span.is_empty());
    parts
}

fn masks_in(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    memmem::find_iter(bytes, MASK_PREFIX).filter_map(|start| {
        let end = run_end(
            bytes,
            start + MASK_PREFIX.len(),
            |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b':'),
        );
        (bytes.get(end) == Some(&b']')).then_some(start..end + 1)
    })
}
