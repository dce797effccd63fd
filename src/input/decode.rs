//! From a file's bytes to its text, for specs and inputs alike.

use crate::diagnostic::{Diagnostic, Origin, Span};

/// What Windows-1252 has at 0x80 to 0x9F; its other bytes are their own code points.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// A file's text.
pub struct Decoded {
    /// Without a byte-order mark.
    pub text: String,
    /// How the file differs from plain UTF-8, if it does: "UTF-16".
    pub encoding: Option<&'static str>,
    /// A warning if the encoding had to be guessed; an error if the file is no text.
    pub fault: Option<Diagnostic>,
}

impl Decoded {
    /// The error for an input that must be plain UTF-8.
    pub fn strict_fault(&self) -> Option<Diagnostic> {
        let encoding = self.encoding?;
        let error = Diagnostic::input("not-plain-text", format!("the input is saved as {encoding}"));
        Some(error.at_input(Span::default(), "").with_help("save it as UTF-8 without a byte-order mark"))
    }
}

/// Decodes UTF-8, UTF-16 or UTF-32, and takes stray bytes for Windows-1252. Plain UTF-8 is not copied.
pub fn decode(mut bytes: Vec<u8>, origin: Origin) -> Decoded {
    let wide = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] => Some(utf32(&bytes, u32::from_le_bytes)),
        [0, 0, 0xfe, 0xff, ..] => Some(utf32(&bytes, u32::from_be_bytes)),
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(utf16(&bytes, u16::from_le_bytes)),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(utf16(&bytes, u16::from_be_bytes)),
        _ => None,
    };
    match wide {
        Some((encoding, Some(text))) => {
            let text = text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text);
            return Decoded { text, encoding: Some(encoding), fault: None };
        }
        Some((encoding, None)) => return no_text(origin, &format!("starts as {encoding} but is damaged or cut short")),
        None => {}
    }
    let encoding = bytes.starts_with("\u{feff}".as_bytes()).then(|| {
        bytes.drain(..'\u{feff}'.len_utf8());
        "UTF-8 with a byte-order mark"
    });
    match String::from_utf8(bytes) {
        Ok(text) => Decoded { text, encoding, fault: None },
        Err(error) if error.as_bytes().contains(&0) => no_text(origin, "is not a text file"),
        Err(error) => legacy(error.as_bytes(), error.utf8_error().valid_up_to(), origin),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> (&'static str, Option<String>) {
    let (units, rest) = bytes.as_chunks();
    let text = char::decode_utf16(units.iter().map(|&pair| unit(pair))).map(Result::ok).collect::<Option<String>>();
    ("UTF-16", text.filter(|_| rest.is_empty()))
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> (&'static str, Option<String>) {
    let (units, rest) = bytes.as_chunks();
    let text = units.iter().map(|&four| char::from_u32(unit(four))).collect::<Option<String>>();
    ("UTF-32", text.filter(|_| rest.is_empty()))
}

/// `first` is the place of the first byte that is not UTF-8.
fn legacy(bytes: &[u8], first: usize, origin: Origin) -> Decoded {
    let guess = |byte: u8| WINDOWS_1252.chars().nth(usize::from(byte) - 0x80).unwrap_or(char::from(byte));
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|&byte| guess(byte)));
    }
    let span = Span::new(first, first + guess(bytes[first]).len_utf8());
    let label = format!("the byte 0x{:02X}", bytes[first]);
    let warning = fault(origin, "is not UTF-8, and was read as Windows-1252", span, &label);
    Decoded { text, encoding: Some("Windows-1252 or the like"), fault: Some(warning.warning()) }
}

fn no_text(origin: Origin, why: &str) -> Decoded {
    Decoded { text: String::new(), encoding: None, fault: Some(fault(origin, why, Span::default(), "")) }
}

fn fault(origin: Origin, why: &str, span: Span, label: &str) -> Diagnostic {
    let fault = match origin {
        Origin::Spec => Diagnostic::spec("bad-encoding", format!("the spec {why}")).at(span, label),
        Origin::Input => Diagnostic::input("bad-encoding", format!("the input {why}")).at_input(span, label),
    };
    fault.with_help("save it as plain text in UTF-8")
}
