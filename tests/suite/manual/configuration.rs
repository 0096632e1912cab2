//! Checks the listings of configuration files: egao's by loading them, and editors' by parsing them.

use anyhow::{Context, Result, anyhow, ensure};
use clap::Parser;
use egao::cli::Cli;
use full_moon::ast::Field;
use full_moon::node::Node;
use full_moon::tokenizer::TokenType;
use full_moon::visitors::Visitor;

use super::folders;
use crate::studio::Rig;

/// An export reads every key of `cart.toml`, and the files that those name.
pub fn cart(text: &str) -> Result<()> {
    let sandbox = folders::for_programs();
    sandbox.write("game/main.prg", "PRINT 1");
    sandbox.write("game/cart.toml", text);
    let ran = sandbox.egao("export game --html game.html");
    ensure!(ran.status == 0, "{}", ran.err);
    Ok(())
}

pub fn settings(text: &str) -> Result<()> {
    let rig = Rig::new(&[("game.prg", b""), ("/user/settings.toml", text.as_bytes())]);
    let log = rig.platform.log.take();
    ensure!(!log.contains("settings.toml"), "{log}");
    Ok(())
}

pub fn helix(text: &str) -> Result<()> {
    let file: serde_json::Value = toml::from_str(text)?;
    let name = file["language"][0]["language-servers"][0].as_str();
    let server = &file["language-server"][name.context("its language has no server")?];
    let program: String = serde_json::from_value(server["command"].clone())?;
    let arguments: Vec<String> = serde_json::from_value(server["args"].clone())?;
    starts_language_server(&[vec![program], arguments].concat())
}

pub fn neovim(text: &str) -> Result<()> {
    let script = full_moon::parse(text).map_err(|errors| anyhow!("{}", errors[0]))?;
    let mut command = ServerCommand::default();
    command.visit_ast(&script);
    starts_language_server(&command.words)
}

/// Collects the strings of a Lua table's field `cmd`.
#[derive(Default)]
struct ServerCommand {
    words: Vec<String>,
}

impl Visitor for ServerCommand {
    fn visit_field(&mut self, field: &Field) {
        let Field::NameKey { key, value, .. } = field else { return };
        if key.token().to_string() != "cmd" {
            return;
        }
        for token in value.tokens() {
            if let TokenType::StringLiteral { literal, .. } = token.token_type() {
                self.words.push(literal.to_string());
            }
        }
    }
}

fn starts_language_server(command: &[String]) -> Result<()> {
    Cli::try_parse_from(command)?;
    let is_server = command.starts_with(&["egao".into(), "lsp".into()]);
    ensure!(is_server, "`{}` is not the language server", command.join(" "));
    Ok(())
}
