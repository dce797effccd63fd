//! Talks to the real `gridspec lsp` process as an editor would.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use gridspec::tooling::Analysis;
use serde_json::{Value, json};

use crate::support::{Folder, gridspec, repository};

const URI: &str = "file:///maze.puzzle";
const SPEC: &str = "puzzle \"Äpfel\"
input { grid }
symbols { apple '🍎'; größe '.' }
// The steps so far.
state { steps = 0; here = top_left }
move step(d in orthogonal) { go d; steps += 1 }
answer min cost until here is '🍎' | größe and steps > 1
";

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    text: String,
    diagnostics: Vec<Value>,
    _folder: Folder,
}

impl Editor {
    fn open(text: &str) -> Editor {
        let folder = Folder::new();
        let mut server = folder.command(&["lsp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor { server, replies, text: text.to_owned(), diagnostics: Vec::new(), _folder: folder };
        assert_eq!(
            editor.request("initialize", json!({ "capabilities": {} }))["result"]["capabilities"]["hoverProvider"],
            true
        );
        editor.send(json!({ "method": "initialized", "params": {} }));
        let document = json!({ "uri": URI, "languageId": "gridspec", "version": 1, "text": text });
        editor.notify("textDocument/didOpen", json!({ "textDocument": document }));
        editor
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = json!("2.0");
        let body = message.to_string();
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn receive(&mut self) -> Value {
        let header: Vec<String> = (&mut self.replies).lines().take(2).map(Result::unwrap).collect();
        let mut body = vec![0; header[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        self.receive()
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
        self.diagnostics = self.receive()["params"]["diagnostics"].as_array().unwrap().clone();
    }

    fn ask(&mut self, what: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": URI });
        self.request(&format!("textDocument/{what}"), params)["result"].take()
    }

    /// Asks with the cursor just after the last place where `text` stands.
    fn ask_after(&mut self, what: &str, text: &str) -> Value {
        let before = &self.text[..self.text.rfind(text).unwrap() + text.len()];
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.ask(what, json!({ "position": { "line": before.matches('\n').count(), "character": column } }))
    }

    fn completions_after(&mut self, text: &str) -> Vec<String> {
        let items = self.ask_after("completion", text);
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }

    fn bytes(&self, range: &Value) -> std::ops::Range<usize> {
        let offset = |position: &Value| {
            let [line, column] = ["line", "character"].map(|field| position[field].as_u64().unwrap() as usize);
            let start: usize = self.text.split_inclusive('\n').take(line).map(str::len).sum();
            start
                + String::from_utf16(&self.text[start..].encode_utf16().take(column).collect::<Vec<_>>()).unwrap().len()
        };
        offset(&range["start"])..offset(&range["end"])
    }

    fn apply(&mut self, edit: &Value) {
        self.text.replace_range(self.bytes(&edit["range"]), edit["newText"].as_str().unwrap());
        let params = json!({ "textDocument": { "uri": URI, "version": 2 }, "contentChanges": [{ "text": self.text }] });
        self.notify("textDocument/didChange", params);
    }

    fn quit(mut self) {
        assert_eq!(self.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
        self.send(json!({ "method": "exit" }));
        assert_eq!(self.server.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn a_typo_is_reported_fixed_and_cleared() {
    for (right, wrong, blamed) in [("| größe", "| gröse", "gröse"), (" and ", " && ", "&&"), ("until", "untl", "untl")]
    {
        for line_end in ["\n", "\r\n"] {
            let spec = SPEC.replace("apple '🍎'; größe '.'", "größe '.' | '🍎'").replace('\n', line_end);
            let mut editor = Editor::open(&spec.replace(right, wrong));
            let [diagnostic] = &editor.diagnostics.clone()[..] else { panic!("{:?}", editor.diagnostics) };
            assert_eq!(&editor.text[editor.bytes(&diagnostic["range"])], blamed);
            let asked = json!({ "range": diagnostic["range"], "context": { "diagnostics": [diagnostic] } });
            let actions = editor.ask("codeAction", asked);
            editor.apply(&actions[0]["edit"]["changes"][URI][0]);
            assert_eq!((&editor.text, &editor.diagnostics), (&spec, &Vec::new()));
            editor.quit();
        }
    }
}

#[test]
fn names_have_types_and_definitions() {
    let mut editor = Editor::open(SPEC);
    let hover = editor.ask_after("hover", "and ste");
    assert_eq!(hover["contents"]["value"], "```gridspec\nsteps: int\n```\nA state variable. The steps so far.");
    assert_eq!(&editor.text[editor.bytes(&hover["range"])], "steps");
    assert!(editor.ask_after("hover", "ortho")["contents"]["value"].as_str().unwrap().contains("list of directions"));
    let definition = editor.ask_after("definition", "| grö");
    assert_eq!(editor.bytes(&definition["range"]).start, SPEC.find("größe").unwrap());
    assert_eq!(editor.ask_after("hover", "answ"), Value::Null);
    editor.quit();
}

#[test]
fn procedures_patterns_and_records_are_known() {
    let script = "fn walk(way) { take step(way) }\nanswer {\n  let best = (size = 1, far = up)\n  \
                  each (c, n) in [(here, 2)] { best.size += n + c.row }\n  walk(best.far)\n  print regions(apple)\n}\n";
    let spec = SPEC[..SPEC.find("answer").unwrap()].to_owned() + script;
    let mut editor = Editor::open(&spec);
    for (place, said) in [
        ("  wal", "fn walk(way)\n```\nA procedure."),
        ("n + c", "c: cell\n```\nA loop variable."),
        ("best.fa", "far: direction\n```\nA field of a record."),
        ("walk(be", "best: record (size = int, far = direction)"),
        ("regio", "regions(S) or regions(S, LINKS)"),
    ] {
        let hover = editor.ask_after("hover", place);
        assert!(hover["contents"]["value"].as_str().unwrap().contains(said), "{hover}");
    }
    for (place, declared) in [("take st", "step(d"), ("best.si", "size = 1"), ("+= n", "n) in"), ("  wal", "walk(way")]
    {
        let definition = editor.ask_after("definition", place);
        assert_eq!(editor.bytes(&definition["range"]).start, spec.find(declared).unwrap());
    }
    assert_eq!(editor.completions_after("take "), ["step"]);
    assert!(editor.completions_after("walk(best.").starts_with(&["size".to_owned(), "far".to_owned()]));
    assert!(editor.completions_after("+= ").starts_with(&["c".to_owned(), "n".to_owned()]));
    editor.quit();
}

#[test]
fn completion_works_in_a_half_written_spec() {
    let mut editor = Editor::open(&SPEC.replace("go d;", "\n  go d.\n  require ste\n").replace("> 1", "> 1 using "));
    assert!(editor.completions_after("go d.").starts_with(&["row".to_owned(), "col".to_owned()]));
    let names = editor.completions_after("require ste");
    assert!(
        names[0] == "d"
            && ["steps", "größe", "orthogonal", "min cost"].iter().all(|name| names.contains(&name.to_string()))
    );
    assert_eq!(editor.completions_after("using "), ["step"]);
    assert!(!editor.completions_after("until ").contains(&"d".to_owned()));
    assert!(editor.completions_after("// The st").is_empty());
    assert_eq!(editor.ask("formatting", json!({ "options": { "tabSize": 4, "insertSpaces": true } })), Value::Null);
    editor.quit();
}

#[test]
fn formatting_is_that_of_fmt() {
    let mut editor = Editor::open(SPEC);
    let edits = editor.ask("formatting", json!({ "options": { "tabSize": 4, "insertSpaces": true } }));
    editor.apply(&edits[0]);
    assert_eq!(editor.text, gridspec(&["fmt", "-"], SPEC).answer());
    editor.quit();
}

#[test]
fn a_bad_request_is_refused_and_the_server_goes_on() {
    let mut editor = Editor::open("answer");
    assert_eq!(editor.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({ "position": 3 }))["error"]["code"], -32602);
    assert_eq!(editor.ask("hover", json!({ "position": { "line": 99, "character": 99 } })), Value::Null);
    assert!(!editor.diagnostics.is_empty());
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    assert!(editor.diagnostics.is_empty());
    editor.quit();
    assert!(gridspec(&["lsp"], "hello\n").failure(2).contains("started by an editor"));
}

#[test]
fn every_stage_of_typing_a_spec_has_answers() {
    for (end, _) in SPEC.char_indices().skip(1) {
        let analysis = Analysis::new(SPEC[..end].to_owned());
        let mut labels = analysis.diagnostics().iter().flat_map(|diagnostic| diagnostic.labels());
        assert!(labels.all(|label| SPEC[..end].get(label.range()).is_some()), "{}", &SPEC[..end]);
        assert_eq!(analysis.completions(end).is_empty(), SPEC[..end].rsplit('\n').next().unwrap().starts_with("//"));
    }
}

#[test]
fn a_uri_is_sent_back_as_it_came() {
    let mut editor = Editor::open(SPEC);
    for uri in ["file:///my [old] specs/ä%zz.puzzle", "file:///c%3A/a.puzzle", "untitled:Untitled-1"] {
        let (text, document) = ("puzzle \"A\"\nlet width = 1\nanswer width + widht", json!({ "uri": uri }));
        let opened = json!({ "textDocument": { "uri": uri, "languageId": "gridspec", "version": 7, "text": text } });
        editor.send(json!({ "method": "textDocument/didOpen", "params": opened }));
        let published = editor.receive()["params"].take();
        assert_eq!((&published["uri"], &published["version"]), (&json!(uri), &json!(7)));
        let at = json!({ "textDocument": document, "position": { "line": 2, "character": 8 } });
        assert_eq!(editor.request("textDocument/definition", at)["result"]["uri"], uri);
        let around = json!({ "textDocument": document, "range": published["diagnostics"][0]["range"] });
        let fixes = editor.request("textDocument/codeAction", around);
        assert_eq!(fixes["result"][0]["edit"]["changes"][uri][0]["newText"], "width");
    }
    editor.quit();
}

#[test]
fn a_malformed_message_is_refused_and_the_server_goes_on() {
    let mut editor = Editor::open(SPEC);
    let malformed: [(&[u8], i32); 7] = [
        (b"Content-Length: 5\r\n\r\n{oops", -32700),
        (b"Content-Length: 3\r\n\r\n\"\xff\"", -32700),
        (b"Content-Length: 2\r\n\r\n[]", -32600),
        (b"Content-Length: 23\r\n\r\n{\"id\":1.5,\"method\":\"a\"}", -32600),
        (b"Content-Length: 3\r\n\r\n{\"id\":1}", -32700),
        (b"Content-Length: many\r\n\r\n{}", -32700),
        (b"Content-Length: 99999999999999\r\n\r\n{}", -32700),
    ];
    for (message, code) in malformed {
        editor.server.stdin.as_mut().unwrap().write_all(message).unwrap();
        assert_eq!(editor.receive()["error"]["code"], code, "{}", message.escape_ascii());
        assert!(editor.ask_after("hover", "steps").is_object(), "{}", message.escape_ascii());
    }
    editor.quit();
}

#[test]
fn the_textmate_grammar_knows_every_keyword() {
    let read = |path| fs::read_to_string(repository(path)).unwrap();
    let grammar = serde_json::from_str::<Value>(&read("docs/editors/gridspec.tmLanguage.json")).unwrap();
    let patterns = grammar["repository"].to_string().replace("\\\\b", " ");
    let tokens = read("grammar/tokens.pest");
    let keywords: Vec<&str> = tokens.lines().filter_map(|line| line.strip_prefix("k_")?.split(' ').next()).collect();
    assert!(keywords.len() > 50);
    let offered = Analysis::new(String::new()).completions(0);
    for keyword in keywords {
        assert!(patterns.split(|c: char| !c.is_alphabetic()).any(|word| word == keyword), "{keyword}");
        assert!(offered.iter().any(|completion| completion.label == keyword), "{keyword}");
    }
}
