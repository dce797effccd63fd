//! `gridspec lsp`: the protocol's life cycle, and which document a message is about.

mod document;
mod positions;

use std::collections::HashMap;
use std::io::{self, Write};

use clap::Args;
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::{
    CodeActionParams, DidChangeTextDocumentParams, DidCloseTextDocumentParams, DidOpenTextDocumentParams,
    DocumentFormattingParams, TextDocumentPositionParams, Uri,
};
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
        while let Some(message) = Message::read(&mut io::stdin().lock()).map_err(unreadable)? {
            let reply = match message {
                Message::Notification(notification) if notification.method == "exit" => break,
                Message::Notification(notification) => server.notice(notification).map(Message::from),
                Message::Request(request) => Some(server.respond(request).into()),
                Message::Response(_) => None,
            };
            if let Some(reply) = reply {
                let mut stdout = io::stdout().lock();
                let written = reply.write(&mut stdout).and_then(|()| stdout.flush());
                written.map_err(|failure| output::failed(reporter, &failure))?;
            }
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
    fn answer(&self, method: &str, params: Value) -> Option<serde_json::Result<Value>> {
        let document = |uri: &Uri| self.documents.get(uri.as_str());
        let at_cursor = |params: Value, answer: fn(&Document, lsp_types::Position) -> Value| {
            let asked: TextDocumentPositionParams = from_value(params)?;
            Ok(document(&asked.text_document.uri).map_or(Value::Null, |document| answer(document, asked.position)))
        };
        Some(match method {
            "textDocument/hover" => at_cursor(params, |document, at| json!(document.hover(at))),
            "textDocument/definition" => at_cursor(params, |document, at| json!(document.definition(at))),
            "textDocument/completion" => at_cursor(params, |document, at| json!(document.completions(at))),
            "textDocument/codeAction" => from_value(params).map(|asked: CodeActionParams| {
                json!(document(&asked.text_document.uri).map(|document| document.fixes(asked.range)))
            }),
            "textDocument/formatting" => from_value(params).map(|asked: DocumentFormattingParams| {
                json!(document(&asked.text_document.uri).and_then(Document::formatting))
            }),
            _ => return None,
        })
    }

    /// Follows a change to a document, and gives its diagnostics. A notification cannot be refused, only ignored.
    fn notice(&mut self, Notification { method, params }: Notification) -> Option<Notification> {
        let (uri, version) = match method.as_str() {
            _ if self.phase != Phase::Serving => return None,
            "textDocument/didOpen" => {
                let opened = from_value::<DidOpenTextDocumentParams>(params).ok()?.text_document;
                self.documents.insert(opened.uri.to_string(), Document::new(opened.uri.clone(), opened.text));
                (opened.uri, Some(opened.version))
            }
            "textDocument/didChange" => {
                let changed: DidChangeTextDocumentParams = from_value(params).ok()?;
                self.documents.get_mut(changed.text_document.uri.as_str())?.change(changed.content_changes);
                (changed.text_document.uri, Some(changed.text_document.version))
            }
            "textDocument/didClose" => {
                let uri = from_value::<DidCloseTextDocumentParams>(params).ok()?.text_document.uri;
                self.documents.remove(uri.as_str());
                (uri, None)
            }
            _ => return None,
        };
        let diagnostics = self.documents.get(uri.as_str()).map(Document::diagnostics).unwrap_or_default();
        let published = lsp_types::PublishDiagnosticsParams { uri, diagnostics, version };
        Some(Notification::new("textDocument/publishDiagnostics".to_owned(), published))
    }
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
