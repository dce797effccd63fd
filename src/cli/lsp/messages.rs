//! Reads the editor's messages. `lsp_server` can do that too, but loses its place at the first that is malformed.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};

const LENGTH: &str = "content-length:";
/// Far above a message that holds the largest spec. A greater length is a damaged header, and is not waited for.
const LONGEST: u64 = 64 << 20;

/// What was wrong with a message.
pub(super) struct Malformed {
    code: ErrorCode,
    pub(super) why: String,
    /// Null if it cannot be told.
    id: Value,
}

/// The next message; `None` once the editor has gone.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Message, Malformed>>> {
    let unparsed = |why: String| Ok(Some(Err(Malformed { code: ErrorCode::ParseError, why, id: Value::Null })));
    let mut length = None;
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(LONGEST).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        // What is left of a damaged message stands before the next header, on the same line.
        match line.rsplit_once(LENGTH).map(|(_, number)| number.trim().parse()) {
            Some(Ok(bytes @ ..=LONGEST)) => length = Some(bytes),
            None if line.trim().is_empty() && length.is_some() => break,
            None if line.trim().is_empty() || line.starts_with("content-") || length.is_some() => {}
            _ => return unparsed("it has no `Content-Length` that can be read".to_owned()),
        }
    }
    let mut body = Vec::new();
    input.by_ref().take(length.unwrap_or_default()).read_to_end(&mut body)?;
    let value: Value = match serde_json::from_slice(&body) {
        Ok(value) => value,
        Err(failure) => return unparsed(format!("it is not JSON: {failure}")),
    };
    let id = value["id"].clone();
    Ok(Some(match serde_json::from_value(value) {
        // A request whose id is no int or string would pass for a notification, and never be answered.
        Ok(message) if id.is_null() || !matches!(message, Message::Notification(_)) => Ok(message),
        _ => {
            let why = "it is no request, response or notification".to_owned();
            Err(Malformed { code: ErrorCode::InvalidRequest, why, id })
        }
    }))
}

impl Malformed {
    /// Writes the reply, which `lsp_server` cannot: its responses must have an id.
    pub(super) fn refuse(&self, output: &mut impl Write) -> io::Result<()> {
        let error = json!({ "code": self.code as i32, "message": format!("malformed message: {}", self.why) });
        let body = json!({ "jsonrpc": "2.0", "id": self.id, "error": error }).to_string();
        write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
        output.flush()
    }
}
