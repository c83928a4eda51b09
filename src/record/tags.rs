//! The names of the tags that every record has, and finding a tag by its name.

pub const EVENT: &str = "Event";
pub const SITE: &str = "Site";
pub const DATE: &str = "Date";
pub const ROUND: &str = "Round";
pub const RESULT: &str = "Result";
/// The tags that name the player in each seat.
pub const SEAT_TAGS: [&str; 4] = ["White", "Black", "Seat3", "Seat4"];

/// People do not keep to the case of a name.
pub fn find<'a>(tags: &'a [(String, String)], name: &str) -> Option<&'a str> {
    tags.iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))
        .map(|(_, value)| value.as_str())
}
