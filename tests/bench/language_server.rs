//! How long an editor waits for a program's problems after a key.

use std::process::{Command, Stdio};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::best_seconds;

/// Ten lines. One piece in a hundred has a misspelt name, so that the warnings do their work too.
fn piece(n: usize) -> String {
    let total = if n.is_multiple_of(100) { "TOTLA" } else { "TOTAL" };
    format!(
        "VAR SPEED{n}={n}\n'Moves one thing.\nDEF MOVE{n}(A,B)\n VAR I,TOTAL\n FOR I=0 TO 2\n  \
         IF A>I && B THEN INC TOTAL,A*SPEED{n}\n NEXT\n RETURN {total}\nEND\n@L{n}:?\"AT \";MOVE{n}(1,2)\n"
    )
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("main.prg").display().to_string().replace('\\', "/");
    let uri = format!("file:///{}", path.trim_start_matches('/'));
    let mut command = Command::new(env!("CARGO_BIN_EXE_egao"));
    let mut server =
        command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = server.stdin.take().unwrap();
    let mut output = std::io::BufReader::new(server.stdout.take().unwrap());
    let mut receive = || Message::read(&mut output).unwrap().unwrap();
    let notice =
        |method: &str, params: Value| Message::from(Notification::new(method.into(), params));

    let greeting = Request::new(0.into(), "initialize".into(), json!({ "capabilities": {} }));
    Message::from(greeting).write(&mut input).unwrap();
    receive();
    notice("initialized", json!({})).write(&mut input).unwrap();
    let document = json!({ "uri": uri, "languageId": "smilebasic", "version": 0, "text": "" });
    notice("textDocument/didOpen", json!({ "textDocument": document })).write(&mut input).unwrap();
    receive();

    let mut version = 0;
    for lines in [5_000, 50_000] {
        let text: String = (0..lines / 10).map(piece).collect();
        let seconds = best_seconds(7, || {
            version += 1;
            let document = json!({ "uri": uri, "version": version });
            let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
            notice("textDocument/didChange", change).write(&mut input).unwrap();
            let Message::Notification(published) = receive() else { panic!("no problems came") };
            assert_eq!(published.params["diagnostics"].as_array().unwrap().len(), lines / 1000);
        });
        println!("lsp: the problems of {lines} lines come {:.1} ms after an edit", 1e3 * seconds);
    }
    drop(input);
    server.wait().unwrap();
}
