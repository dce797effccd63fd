//! From a file's bytes to its text, for specs and inputs alike.

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::diagnostic::{Diagnostic, Origin, Span};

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
    // encoding_rs knows neither UTF-32 nor UTF-16 with no byte-order mark, and specs that are saved so must open.
    let wide = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] => Some(utf32(&bytes, u32::from_le_bytes)),
        [0, 0, 0xfe, 0xff, ..] => Some(utf32(&bytes, u32::from_be_bytes)),
        [0xff, 0xfe, ..] | [1..0x80, 0, 1..0x80, 0, ..] => Some(utf16(&bytes, UTF_16LE)),
        [0xfe, 0xff, ..] | [0, 1..0x80, 0, 1..0x80, ..] => Some(utf16(&bytes, UTF_16BE)),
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

fn utf16(bytes: &[u8], encoding: &'static Encoding) -> (&'static str, Option<String>) {
    ("UTF-16", encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from))
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> (&'static str, Option<String>) {
    let (units, rest) = bytes.as_chunks();
    let text = units.iter().map(|&four| char::from_u32(unit(four))).collect::<Option<String>>();
    ("UTF-32", text.filter(|_| rest.is_empty()))
}

/// `first` is the place of the first byte that is not UTF-8. One stray byte must not change the tiles that are.
fn legacy(bytes: &[u8], first: usize, origin: Origin) -> Decoded {
    let guess = |stray| WINDOWS_1252.decode_without_bom_handling(stray).0;
    let text: String = bytes.utf8_chunks().flat_map(|chunk| [chunk.valid().into(), guess(chunk.invalid())]).collect();
    let span = Span::new(first, text.ceil_char_boundary(first + 1));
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
