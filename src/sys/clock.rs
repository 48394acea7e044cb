//! Times and durations as people write and read them.

use std::time::Duration;

use jiff::civil::{Date, DateTime, Weekday};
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

/// The first moment of what a person means by a day or a time.
pub fn parse_start(text: &str) -> Result<Timestamp, String> {
    parse_time(text, 0)
}

/// The moment after it.
pub fn parse_end(text: &str) -> Result<Timestamp, String> {
    parse_time(text, 1)
}

/// In local time. A duration is that long ago.
fn parse_time(text: &str, days_later: i8) -> Result<Timestamp, String> {
    let local = |time: DateTime| TimeZone::system().to_timestamp(time).ok();
    let of_day = || {
        local(
            day_named(text)?
                .checked_add(Span::new().days(days_later))
                .ok()?
                .into(),
        )
    };
    let exact = || text.parse().ok().or_else(|| local(text.parse().ok()?));
    let past = || parse_duration(text).ok().map(before);
    of_day()
        .or_else(exact)
        .or_else(past)
        .ok_or_else(|| t!("bad-time", text))
}

/// A weekday is the latest one before today.
fn day_named(text: &str) -> Option<Date> {
    const WEEKDAYS: [[&str; 2]; 7] = [
        ["monday", "월요일"],
        ["tuesday", "화요일"],
        ["wednesday", "수요일"],
        ["thursday", "목요일"],
        ["friday", "금요일"],
        ["saturday", "토요일"],
        ["sunday", "일요일"],
    ];
    let (today, name) = (
        TimeZone::system().to_datetime(now()).date(),
        text.to_lowercase(),
    );
    match WEEKDAYS.iter().position(|names| names.contains(&&*name)) {
        Some(at) => today
            .nth_weekday(-1, Weekday::from_monday_zero_offset(at as i8).ok()?)
            .ok(),
        None if ["today", "오늘"].contains(&&*name) => Some(today),
        None if ["yesterday", "어제"].contains(&&*name) => today.yesterday().ok(),
        None => Date::strptime("%Y-%m-%d", text).ok(),
    }
}

pub fn ago(time: Timestamp) -> String {
    match since(time).as_secs() {
        seconds @ ..120 => t!("ago-seconds", count = seconds),
        seconds @ ..7_200 => t!("ago-minutes", count = seconds / 60),
        seconds @ ..172_800 => t!("ago-hours", count = seconds / 3_600),
        seconds => t!("ago-days", count = seconds / 86_400),
    }
}
