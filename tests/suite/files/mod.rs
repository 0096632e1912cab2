//! Carts' files on real folders.

mod forms;
mod history;
mod moving;
mod save_layer;
mod writing;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use egao::platform::desktop::{Desktop, disk};
use egao::project::{CartLocation, Project, SaveLayer};
use egao::session::{Direction, Session};

use crate::programs::outcome;
use crate::sandbox::Sandbox;

/// Saves over, renames and deletes every file that it can list, and then counts what is left.
const VANDAL: &str = r#"
DIM NAMES$[0],A[1]
FILES NAMES$
WHILE LEN(NAMES$)
 N$=POP(NAMES$)
 IF SHIFT(N$)=="*" THEN N$="TXT:"+N$:SAVE N$,"gone" ELSE N$="DAT:"+N$:SAVE N$,A
 VSYNC:RENAME N$,"MOVED"
 VSYNC:DELETE LEFT$(N$,4)+"MOVED"
WEND
FILES NAMES$:PRINT LEN(NAMES$)
"#;

/// Every file under a folder.
fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let files = |path: PathBuf| match fs::read(&path) {
        Ok(bytes) => [(path, bytes)].into(),
        Err(_) => contents(&path),
    };
    paths.flat_map(files).collect()
}

impl Sandbox {
    fn layer_of(&self, cart: &str) -> SaveLayer {
        SaveLayer::under(
            &disk(),
            &self.home(),
            &CartLocation::find(&disk(), &self.path(cart)).unwrap(),
        )
        .unwrap()
    }

    /// A cart with the user's saved data, as in the window.
    fn start_live(&self, cart: &str) -> Session {
        let desktop = Desktop::default().with_user_folder(self.home());
        Session::new(Project::open(Rc::new(desktop), &self.path(cart)).unwrap())
    }

    /// Plays a cart to its end, and gives its console. Nothing is told that the run is over.
    pub fn play_live(&self, cart: &str) -> String {
        let mut session = self.start_live(cart);
        while session.timeline().machine().is_running() {
            session.step(Direction::Forward);
        }
        outcome(session.timeline().machine())
    }

    fn play_text(&self, program: &str) -> String {
        self.write("main.prg", program);
        self.play_live("main.prg")
    }

    /// Whether some file in the per-user folder ends in these bytes, or in them and a footer.
    fn has_copy_of(&self, text: &str) -> bool {
        let is_copy = |bytes: &Vec<u8>| {
            bytes.strip_suffix(&[0; 20]).unwrap_or(bytes).ends_with(text.as_bytes())
        };
        contents(&self.home()).values().any(is_copy)
    }
}

/// Prints how many times it has run.
const COUNTER: &str = "N=VAL(LOAD(\"TXT:RUNS\"))+1:SAVE \"TXT:RUNS\",STR$(N):PRINT N\n";
