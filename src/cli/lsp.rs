//! `egao lsp`.

use lsp_server::Connection;

use super::Outcome;
use crate::lsp::{self, Ending};
use crate::platform::desktop::Desktop;

/// Run the language server for an editor, on standard input and output.
#[derive(clap::Args)]
pub struct Args {
    /// Changes nothing. Some editors always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn run(_: Args) -> anyhow::Result<Outcome> {
    let (connection, threads) = Connection::stdio();
    let ending = lsp::serve(connection, &Desktop::default())?;
    threads.join()?;
    Ok(if ending == Ending::ShutDown { Outcome::Success } else { Outcome::Failure })
}
