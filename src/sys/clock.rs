//! Times and durations as people write and read them.

use std::time::Duration;

use jiff::tz::TimeZone;
use jiff::{Span, SpanRelativeTo, Timestamp};

use crate::i18n::t;

pub fn now() -> Timestamp {
    Timestamp::now()
}

/// A name part that sorts by time.
pub fn stamp(time: Timestamp) -> String {
    time.strftime("%Y%m%d-%H%M%S-%6f").to_string()
}

/// In local time. What is stored, and JSON, stays in UTC.
pub fn shown(time: Timestamp) -> String {
    let local = TimeZone::system().to_datetime(time);
    local.strftime("%Y-%m-%d %H:%M:%S").to_string()
}

/// The time that was this long ago.
pub fn before(period: Duration) -> Timestamp {
    now().checked_sub(period).unwrap_or(Timestamp::MIN)
}

pub fn since(time: Timestamp) -> Duration {
    now().duration_since(time).try_into().unwrap_or_default()
}

/// `90s`, `10m`, `1h30m`, `2d`, or a number of seconds.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    const TEN_YEARS: Duration = Duration::from_secs(10 * 365 * 86_400);
    let spelled = || {
        let signed = text
            .parse::<Span>()
            .ok()?
            .to_duration(SpanRelativeTo::days_are_24_hours())
            .ok()?;
        Duration::try_from(signed).ok()
    };
    let duration = text.parse().ok().map(Duration::from_secs).or_else(spelled);
    duration
        .filter(|duration| *duration <= TEN_YEARS)
        .ok_or_else(|| t!("bad-duration", text))
}

pub fn ago(time: Timestamp) -> String {
    match since(time).as_secs() {
        seconds @ ..120 => t!("ago-seconds", count = seconds),
        seconds @ ..7_200 => t!("ago-minutes", count = seconds / 60),
        seconds @ ..172_800 => t!("ago-hours", count = seconds / 3_600),
        seconds => t!("ago-days", count = seconds / 86_400),
    }
}
