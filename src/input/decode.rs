//! From a file's bytes to its text, for specs and inputs alike.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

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
    if let Some(decoded) = unsupported_by_library(&bytes, origin) {
        return decoded;
    }
    let (encoding, mark) = Encoding::for_bom(&bytes).unwrap_or((UTF_8, 0));
    bytes.drain(..mark);
    if encoding != UTF_8 {
        return utf16(&bytes, encoding, origin);
    }
    let encoding = (mark > 0).then_some("UTF-8 with a byte-order mark");
    match String::from_utf8(bytes) {
        Ok(text) => Decoded { text, encoding, fault: None },
        Err(error) if error.as_bytes().contains(&0) => no_text(origin, "is not a text file"),
        Err(error) => legacy(error.as_bytes(), error.utf8_error().valid_up_to(), origin),
    }
}

/// UTF-32, and UTF-16 with no byte-order mark. encoding_rs recognises neither. They stay only because specs, inputs and
/// move lists that are stored so have always opened, and must go on opening.
fn unsupported_by_library(bytes: &[u8], origin: Origin) -> Option<Decoded> {
    let (units @ [first, ..], rest) = bytes.as_chunks::<4>() else { return None };
    let orders = [u32::from_le_bytes, u32::from_be_bytes];
    if let Some(unit) = orders.into_iter().find(|unit| unit(*first) == 0xfeff) {
        let text = units[1..].iter().map(|&four| char::from_u32(unit(four))).collect::<Option<String>>();
        return Some(wide("UTF-32", text.filter(|_| rest.is_empty()), origin));
    }
    match first {
        [1..0x80, 0, 1..0x80, 0] => Some(utf16(bytes, UTF_16LE, origin)),
        [0, 1..0x80, 0, 1..0x80] => Some(utf16(bytes, UTF_16BE, origin)),
        _ => None,
    }
}

fn utf16(bytes: &[u8], encoding: &'static Encoding, origin: Origin) -> Decoded {
    wide("UTF-16", encoding.decode_without_bom_handling_and_without_replacement(bytes).map(String::from), origin)
}

fn wide(encoding: &'static str, text: Option<String>, origin: Origin) -> Decoded {
    match text {
        Some(text) => Decoded { text, encoding: Some(encoding), fault: None },
        None => no_text(origin, &format!("starts as {encoding} but is damaged or cut short")),
    }
}

/// `first` is the place of the first byte that is not UTF-8. This stays for the same reason: such files have always
/// opened, and one stray byte must not change the tiles that are UTF-8.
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
