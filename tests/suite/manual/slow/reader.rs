//! A reader of the manual, with a fresh copy of the source, an empty home folder and a display.

use std::collections::HashSet;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use crate::manual::page::project_folder;
use crate::process::Process;
use crate::window::screen::Screen;

/// The folders in a reader's home where Cargo and pip install programs.
const PROGRAM_FOLDERS: [&str; 2] = [".cargo/bin", ".venv/bin"];

pub struct Reader {
    /// The folder in which commands are typed. At first it is the copy of the source.
    pub folder: PathBuf,
    /// The titles of the windows that egao has opened and drawn in.
    pub windows: Vec<String>,
    screen: Screen,
    /// Readers take turns, since they have the same home.
    _turn: File,
}

/// What readers keep between tests. Cargo reuses a build only if the source is at the same path.
fn shared_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("manual").join(name)
}

/// A path in the reader's home folder. The copy of the source is `egao`.
pub fn home_path(name: &str) -> PathBuf {
    shared_path("home").join(name)
}

impl Reader {
    pub fn new() -> Self {
        fs::create_dir_all(shared_path("home")).unwrap();
        let turn = File::create(shared_path("lock")).unwrap();
        turn.lock().unwrap();
        fs::remove_dir_all(shared_path("home")).unwrap();
        let folder = home_path("egao");
        copy_source(&folder);
        Self { folder, windows: Vec::new(), screen: Screen::new(), _turn: turn }
    }

    /// For a listing that takes an installed egao for granted.
    pub fn with_egao() -> Self {
        let reader = Self::new();
        fs::create_dir_all(home_path(".cargo/bin")).unwrap();
        symlink(env!("CARGO_BIN_EXE_egao"), home_path(".cargo/bin/egao")).unwrap();
        reader
    }

    /// Gives each line to the shell, and returns all that they print. Each must succeed.
    pub fn run(&mut self, lines: &str) -> String {
        lines.lines().map(|line| self.run_line(line)).collect()
    }

    fn run_line(&mut self, line: &str) -> String {
        let log = File::create(shared_path("log")).unwrap();
        let mut shell = self.command("sh");
        shell.args(["-c", line]).stdout(log.try_clone().unwrap()).stderr(log);
        let mut shell = Process(shell.spawn().unwrap());
        let status = loop {
            if let Some(status) = shell.0.try_wait().unwrap() {
                break status;
            }
            self.close_any_window();
            thread::sleep(Duration::from_millis(250));
        };
        let printed = String::from_utf8_lossy(&fs::read(shared_path("log")).unwrap()).into_owned();
        assert!(status.success(), "`{line}` ended with {status}:\n{printed}");
        printed
    }

    /// A game never ends by itself, so the reader closes its window once that shows a picture.
    fn close_any_window(&mut self) {
        let screen = &mut self.screen;
        screen.window = screen.find_window("^egao");
        if screen.window.is_empty() {
            return;
        }
        screen.until(|screen| HashSet::<u32>::from_iter(screen.pixels(800, 480)).len() > 1);
        self.windows.push(screen.xdotool("getwindowname WINDOW"));
        screen.close_window();
        screen.until(|screen| screen.find_window("^egao").is_empty());
    }

    /// Starts a command in a terminal, and presses tmux's `keys` until the terminal shows `words`.
    pub fn see_in_terminal(&mut self, command: &str, keys: &str, words: &str) {
        let socket = self.screen.path("tmux");
        let mut server = self.command("tmux");
        server.arg("-D").arg("-S").arg(&socket);
        let _server = Process(server.spawn().expect("`make test-manual` installs tmux"));
        self.screen.until(|_| socket.exists());

        let tmux = format!("tmux -S '{}'", socket.display());
        self.run(&format!("{tmux} new-session -d -x 160 {command}"));
        let mut look = self.command("sh");
        look.args(["-c", &format!("{tmux} capture-pane -p; {tmux} send-keys {keys}")]);
        self.screen.until(|screen| {
            let shown = String::from_utf8(look.output().unwrap().stdout).unwrap();
            // A wait that fails prints this file.
            screen.write("../stdout", &shown);
            shown.contains(words)
        });
    }

    fn command(&self, program: &str) -> Command {
        let system_path = env::var_os("PATH").unwrap();
        let path = PROGRAM_FOLDERS.map(home_path).into_iter().chain(env::split_paths(&system_path));
        let mut command = self.screen.command(program);
        command.current_dir(&self.folder).stdin(Stdio::null());
        command.env("HOME", shared_path("home"));
        for kind in ["CACHE", "CONFIG", "DATA", "STATE"] {
            command.env_remove(format!("XDG_{kind}_HOME"));
        }
        command.env("PATH", env::join_paths(path).unwrap());
        command.env("CARGO_INSTALL_ROOT", home_path(".cargo"));
        // Only the intermediate files are shared. Each reader starts with no `target` folder.
        command.env("CARGO_BUILD_BUILD_DIR", shared_path("build")).env_remove("CARGO_TARGET_DIR");
        command
    }
}

/// Copies the project as it is on disk, without what Git ignores. Its files keep their times, so
/// that Cargo compiles only what has changed.
fn copy_source(copy: &Path) {
    fs::create_dir_all(copy).unwrap();
    let entries = fs::read_dir(project_folder()).unwrap().map(|entry| entry.unwrap().path());
    let sources = entries.filter(|path| !path.ends_with("target"));
    let copied = Command::new("cp").arg("-a").args(sources).arg(copy).status();
    assert!(copied.unwrap().success());
    let cleaned = Command::new("git").args(["clean", "-dfqX"]).current_dir(copy).status();
    assert!(cleaned.unwrap().success());
}
