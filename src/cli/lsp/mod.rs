//! `gridspec lsp`: the protocol's life cycle, and which document a message is about.

mod document;
mod messages;
mod positions;

use std::collections::HashMap;
use std::io::{self, BufRead};

use clap::Args;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value, from_value, json};

use crate::exit::{Exit, Outcome};
use crate::output;
use crate::report::{Problem, Reporter};
use document::Document;

/// Run the language server for editors, on standard input and output
#[derive(Args)]
#[command(after_help = "Example, in Helix's languages.toml:
  [language-server.gridspec]
  command = \"gridspec\"
  args = [\"lsp\"]")]
pub(crate) struct Lsp {
    /// Accepted because some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Lsp {
    pub(crate) fn execute(&self, reporter: Reporter) -> Outcome {
        let mut server = Server::default();
        let unreadable = |failure: io::Error| {
            let problem = Problem::file("read", "the editor's message", &failure);
            reporter.fail(&problem.with_help("`gridspec lsp` is started by an editor, and speaks its protocol"))
        };
        let (mut stdin, mut stdout) = (io::stdin().lock(), io::stdout());
        // A person who types at the server gets an explanation. An editor starts with a header, and is always served.
        let is_editor = matches!(stdin.fill_buf().map_err(unreadable)?.first(), Some(b'C' | b'c'));
        while let Some(message) = messages::read(&mut stdin).map_err(unreadable)? {
            let mut send = |reply: Option<Message>| reply.map_or(Ok(()), |reply| reply.write(&mut stdout));
            let written = match message {
                Ok(Message::Notification(notification)) if notification.method == "exit" => break,
                Ok(Message::Notification(notification)) => send(server.notice(notification).map(Message::from)),
                Ok(Message::Request(request)) => send(Some(server.respond(request).into())),
                Ok(Message::Response(_)) => Ok(()),
                Err(malformed) if is_editor => malformed.refuse(&mut stdout),
                Err(malformed) => return Err(unreadable(io::Error::other(malformed.why))),
            };
            written.map_err(|failure| output::failed(reporter, &failure))?;
        }
        // The protocol asks for 1 when the editor leaves without `shutdown`.
        if server.phase == Phase::ShutDown { Ok(()) } else { Err(Exit::Difference) }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    #[default]
    Starting,
    Serving,
    ShutDown,
}

#[derive(Default)]
struct Server {
    phase: Phase,
    /// By the text of their URI.
    documents: HashMap<String, Document>,
}

impl Server {
    fn respond(&mut self, Request { id, method, params }: Request) -> Response {
        let refuse = |code: ErrorCode, why: String| Response::new_err(id.clone(), code as i32, why);
        match (self.phase, method.as_str()) {
            (Phase::Starting, "initialize") => {
                self.phase = Phase::Serving;
                Response::new_ok(id, introduction())
            }
            (Phase::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "`initialize` comes first".to_owned()),
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down".to_owned()),
            (Phase::Serving, "shutdown") => {
                self.phase = Phase::ShutDown;
                Response::new_ok(id, Value::Null)
            }
            (Phase::Serving, _) => match self.answer(&method, params) {
                Some(Ok(result)) => Response::new_ok(id, result),
                Some(Err(failure)) => refuse(ErrorCode::InvalidParams, failure.to_string()),
                None => refuse(ErrorCode::MethodNotFound, format!("`{method}` is not supported")),
            },
        }
    }

    /// `None` for an unknown method. A document that is not open has no answers.
    fn answer(&self, method: &str, mut params: Value) -> Option<serde_json::Result<Value>> {
        let answer: fn(&Document, Value) -> serde_json::Result<Value> = match method {
            "textDocument/hover" => |document, at| Ok(json!(document.hover(from_value(at)?))),
            "textDocument/definition" => |document, at| Ok(json!(document.definition(from_value(at)?))),
            "textDocument/completion" => |document, at| Ok(json!(document.completions(from_value(at)?))),
            "textDocument/codeAction" => |document, range| Ok(json!(document.fixes(from_value(range)?))),
            "textDocument/formatting" => |document, _| Ok(json!(document.formatting())),
            _ => return None,
        };
        let place = take(&mut params, if method == "textDocument/codeAction" { "/range" } else { "/position" });
        Some(from_value(take(&mut params, "/textDocument/uri")).and_then(|uri: String| {
            self.documents.get(&uri).map_or(Ok(Value::Null), |document| answer(document, place))
        }))
    }

    /// Follows a change to a document, and gives its diagnostics. A notification cannot be refused, only ignored.
    fn notice(&mut self, Notification { method, mut params }: Notification) -> Option<Notification> {
        let uri: String = from_value(take(&mut params, "/textDocument/uri")).ok()?;
        match method.as_str() {
            _ if self.phase != Phase::Serving => return None,
            "textDocument/didOpen" => {
                let text = from_value(take(&mut params, "/textDocument/text")).ok()?;
                self.documents.insert(uri.clone(), Document::new(uri.clone(), text));
            }
            "textDocument/didChange" => {
                self.documents.get_mut(&uri)?.change(from_value(take(&mut params, "/contentChanges")).ok()?);
            }
            "textDocument/didClose" => drop(self.documents.remove(&uri)),
            _ => return None,
        }
        let diagnostics = self.documents.get(&uri).map(Document::diagnostics).unwrap_or_default();
        let mut published = json!({ "uri": uri, "diagnostics": diagnostics });
        if let version @ Value::Number(_) = take(&mut params, "/textDocument/version") {
            published["version"] = version;
        }
        Some(Notification::new("textDocument/publishDiagnostics".to_owned(), published))
    }
}

/// The part of `params` at a JSON pointer, or null.
fn take(params: &mut Value, pointer: &str) -> Value {
    params.pointer_mut(pointer).map(Value::take).unwrap_or_default()
}

fn introduction() -> Value {
    json!({
        "serverInfo": { "name": "gridspec", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::FULL },
            "hoverProvider": true,
            "definitionProvider": true,
            "completionProvider": { "triggerCharacters": ["."] },
            "codeActionProvider": { "codeActionKinds": ["quickfix"] },
            "documentFormattingProvider": true,
        },
    })
}
