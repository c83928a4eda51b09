//! The `key=value` words of the command line.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::text::echo;

pub fn key_and_value(word: &str) -> Result<(&str, &str), String> {
    word.split_once('=')
        .ok_or_else(|| format!("'{}' is not KEY=VALUE", echo(word)))
}

pub fn number<T>(key: &str, value: &str, range: RangeInclusive<T>) -> Result<T, String>
where
    T: FromStr + PartialOrd + Display,
{
    let (low, high) = (range.start(), range.end());
    let parsed = value.parse().ok().filter(|number| range.contains(number));
    parsed.ok_or_else(|| {
        format!(
            "{key} takes a number from {low} to {high}, not '{}'",
            echo(value)
        )
    })
}
