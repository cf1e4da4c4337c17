//! Makes users' text, such as a file's name, safe to print.

/// Text from a user, with its control characters spelt out so that they cannot act.
pub(crate) fn printable(text: &str) -> String {
    let spell = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    text.chars().map(spell).collect()
}
