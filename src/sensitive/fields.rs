//! A value that stands apart from its name: in an element, or in a field called `value`.

use std::ops::Range;

use super::links::Site;
use super::literals::Literal;
use super::names::Role;
use super::scan::{is_among, is_quote, line_after, run_start, short_run_end, skip_spaces, span_of};
use super::values::{Form, JUDGED};
use super::words::{ends_in, is_number};

/// How far from the name its other fields are looked for.
const REACH: usize = 160;
const NAME_FIELDS: &[&str] = &["name", "key"];
/// Beside `value` and `default`, fields that often hold the value, and as often something else.
const OTHER_VALUE_FIELDS: &[&str] = &["val", "string", "body", "content", "text"];

pub fn value_of(site: &Site) -> Option<Range<usize>> {
    let in_element = in_element(site);
    if site.role == Role::Vague {
        return in_element;
    }
    in_element
        .or_else(|| in_later_field(site))
        .or_else(|| in_earlier_field(site))
        .or_else(|| in_form_part(site))
}

/// A part of a multipart form has its name in a header, and its value after an empty line.
fn in_form_part(site: &Site) -> Option<Range<usize>> {
    let rest = site.text[site.name.end..].strip_prefix('"')?;
    let body = rest
        .strip_prefix("\r\n\r\n")
        .or_else(|| rest.strip_prefix("\n\n"))?;
    if !site.before().ends_with("form-data; name=\"") {
        return None;
    }
    let span = span_of(site.text, line_after(body, 0, JUDGED));
    Literal::new(span, Form::Data).secret(site.text, site.role)
}

fn in_element(site: &Site) -> Option<Range<usize>> {
    let text = site.text;
    let mut start = skip_spaces(text, content_start(site)?, 80);
    for wrapper in ["<value>", "<code>", "<![CDATA["] {
        if text[start..].starts_with(wrapper) {
            start += wrapper.len();
        }
    }
    let content = line_after(text, start, JUDGED);
    let length = content.find("]]>").or_else(|| content.find("</"));
    let value = content[..length.unwrap_or(content.len())].trim_end();
    let is_closed = length.is_some()
        || value.len() == JUDGED
        || text[skip_spaces(text, start + value.len(), 80)..].starts_with("</");
    if !is_closed || value.starts_with('<') {
        return None;
    }
    Literal::new(start..start + value.len(), Form::Quoted).secret(text, site.role)
}

/// After `<name>`, `<entry key="name">` or `<key>name</key><string>`.
fn content_start(site: &Site) -> Option<usize> {
    let (text, end) = (site.text, site.name_end());
    if !text[end..].starts_with(['>', '<', ' ']) {
        return None;
    }
    let rest = line_after(text, end, 80);
    let tag_end = end + rest.find('>')? + 1;
    let next = line_after(text, skip_spaces(text, tag_end, 80), 80);
    if rest.starts_with("</") {
        let tags = ["<string>", "<value>", "<Value>", "<td", "<dd>"];
        tags.iter().find(|tag| next.starts_with(**tag))?;
        return Some(span_of(text, next).start + next.find('>')? + 1);
    }
    let before = &text[..site.name.start];
    let is_tag = before.ends_with(['<', ':'])
        || (before.ends_with(" name=\"") && !rest[..tag_end - end].ends_with("/>"));
    (rest.starts_with('>') || is_tag || next.starts_with("<value>")).then_some(tag_end)
}

/// `name: DB_PASSWORD`, and then `value: …` before the next name.
fn in_later_field(site: &Site) -> Option<Range<usize>> {
    let (text, start) = (site.text, site.name_end());
    let rest = &text[start..];
    if !(site.is_quoted() || rest.starts_with(['\n', '\r', ',', ':']) || rest.starts_with(" -")) {
        return None;
    }
    let end = short_run_end(text.as_bytes(), start, REACH, |byte| {
        byte.is_ascii() && !matches!(byte, b'}' | b'>' | b';')
    });
    let fields = text[start..end].split('\n').take(4).flat_map(words).take(8);
    let mut fields = fields.take_while(|word| !ends_in(word, NAME_FIELDS));
    fields.find_map(|word| value_field(site, word))?.value()
}

/// The same with the value first, back to where the item begins.
fn in_earlier_field(site: &Site) -> Option<Range<usize>> {
    let (text, bytes) = (site.text, site.text.as_bytes());
    let label_end = run_start(bytes, site.name.start, 6, |byte| {
        is_quote(byte) || matches!(byte, b' ' | b':' | b'=')
    });
    let label = run_start(bytes, label_end, 5, |byte| byte.is_ascii_alphabetic());
    if !is_among(&text[label..label_end], NAME_FIELDS) {
        return None;
    }
    let start = run_start(bytes, label, REACH + JUDGED, |byte| {
        byte.is_ascii() && !matches!(byte, b'{' | b'}' | b'<')
    });
    let item = text[start..label].rsplit("- ").next()?;
    let mut words = item.rsplit('\n').take(2).flat_map(words);
    let word = words.find(|word| ends_in(word, &["value"]))?;
    value_field(site, word)?.value()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty() && !is_number(word))
}

/// The word as a name for the secret, if it names a field or an option that holds a value.
fn value_field<'a>(site: &Site<'a>, word: &str) -> Option<Site<'a>> {
    let role = if ends_in(word, &["value", "default"]) {
        site.role
    } else if ends_in(word, OTHER_VALUE_FIELDS) {
        site.role.min(Role::Secret)
    } else {
        return None;
    };
    let text = site.text;
    let name = span_of(text, word);
    let is_option = text[..name.start].ends_with("--");
    let field = Site { text, name, role };
    let has_sign = text[skip_spaces(text, field.name_end(), 80)..].starts_with([':', '=']);
    (is_option || has_sign).then_some(field)
}
