//! A user's text as it is safe to show.

/// A character that would act on the terminal becomes a picture of itself.
pub(super) fn visible(char: char) -> char {
    match char {
        '\t' | '\n' => char,
        '\0'..' ' => char::from_u32('␀' as u32 + char as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{7f}' => '␡',
        '\u{80}'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => char,
    }
}

/// `text`, with nothing in it that would act on a terminal.
pub fn visible_text(text: &str) -> String {
    text.chars().map(visible).collect()
}
