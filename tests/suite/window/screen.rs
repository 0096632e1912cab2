//! An X server of a test's own, with folders of its own, and egao's window on it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;
use x11rb::image::Image;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask};
use x11rb::rust_connection::RustConnection;

use crate::process::{PATIENCE, Process};

pub struct Screen {
    pub egao: Option<Process>,
    pub window: String,
    _server: Process,
    display: String,
    root: TempDir,
    questions: u32,
}

impl Screen {
    pub fn new() -> Self {
        Self::with_server_options(&[])
    }

    pub fn with_server_options(options: &[&str]) -> Self {
        let arguments = "-displayfd 1 -screen 0 1280x800x24 -nolisten tcp -noreset".split(' ');
        let server = Command::new("Xvfb")
            .args(arguments)
            .args(options)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server =
            Process(server.expect("these tests need Xvfb, which `make test` installs"));
        let mut number = String::new();
        BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut number).unwrap();
        let (display, root) = (format!(":{}", number.trim()), TempDir::new().unwrap());
        let screen = Self {
            egao: None,
            window: String::new(),
            _server: server,
            display,
            root,
            questions: 0,
        };
        fs::create_dir_all(screen.path("")).unwrap();
        screen.write("../alsa.conf", "");
        screen
    }

    pub fn playing(program: &str) -> Self {
        let mut screen = Self::new();
        screen.write("game.prg", program);
        screen.start("run game.prg --print");
        screen
    }

    /// The layout is named as for setxkbmap, with any variant after it.
    pub fn with_layout(layout: &str) -> Self {
        let screen = Self::new();
        // The server gives its layout to the keyboard of XTEST when that is first used.
        screen.keys("shift");
        assert!(screen.run(&format!("setxkbmap {layout}")).status.success());
        screen
    }

    /// The editor is open on an empty `game.prg`.
    pub fn editing(layout: &str) -> Self {
        let mut screen = Self::with_layout(layout);
        screen.write("game.prg", "");
        screen.start("run game.prg");
        screen.keys("F2");
        screen
    }

    /// Saves with Ctrl+S, and reads what has become of `game.prg`.
    #[track_caller]
    pub fn saved_text(&mut self) -> String {
        let before = self.read("game.prg");
        self.keys("ctrl+s");
        self.until(|screen| screen.read("game.prg") != before);
        self.read("game.prg")
    }

    pub fn start_window_manager(&mut self) -> Process {
        let mut openbox = self.command("openbox");
        // Openbox runs the command in the home folder, once it is ready.
        openbox.args(["--startup", "touch managed"]).env("HOME", self.path(""));
        let manager = openbox.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let manager =
            Process(manager.expect("this test needs openbox, which `make test` installs"));
        self.until(|screen| screen.path("managed").exists());
        manager
    }

    /// A path in the working folder.
    pub fn path(&self, name: &str) -> PathBuf {
        // egao looks for a cart up to two folders above a file, and must not find one in /tmp.
        self.root.path().join("user/work").join(name)
    }

    pub fn read(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into()
    }

    pub fn write(&self, name: &str, text: &str) {
        egao::platform::desktop::disk().write(&self.path(name), text.as_bytes()).unwrap();
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command =
            Command::new(if program == "egao" { env!("CARGO_BIN_EXE_egao") } else { program });
        command.current_dir(self.path("")).env("DISPLAY", &self.display);
        command
            .env("EGAO_HOME", self.path("../home"))
            .env("ALSA_CONFIG_PATH", self.path("../alsa.conf"));
        command
    }

    /// Runs a command line, whose words have no spaces, to its end.
    pub fn run(&self, line: &str) -> Output {
        let mut words = line.split(' ');
        let program = words.next().unwrap();
        let output = self.command(program).args(words).output();
        output.unwrap_or_else(|_| panic!("these tests need {program}, which `make test` installs"))
    }

    /// Starts egao, and gives its window the keyboard.
    pub fn start(&mut self, arguments: &str) {
        let mut egao = self.command("egao");
        egao.args(arguments.split_whitespace());
        self.start_command(egao, "^egao");
    }

    /// The same for any command, whose window's title matches a pattern.
    pub fn start_command(&mut self, mut command: Command, title: &str) {
        self.egao = None;
        self.until(|screen| screen.find_window(title).is_empty());
        let log = |name| File::create(self.path(name)).unwrap();
        command.stdout(log("../stdout")).stderr(log("../stderr"));
        self.egao = Some(Process(command.spawn().unwrap()));
        self.until(|screen| !screen.find_window(title).is_empty());
        self.window = self.find_window(title);
        self.xdotool("windowfocus --sync WINDOW");
    }

    /// The number of the window whose title matches a pattern, or nothing.
    pub fn find_window(&self, title: &str) -> String {
        self.xdotool(&format!("search --onlyvisible --name {title}"))
    }

    pub fn xdotool(&self, line: &str) -> String {
        let output = self.run(&format!("xdotool {}", line.replace("WINDOW", &self.window)));
        String::from_utf8_lossy(&output.stdout).trim().into()
    }

    fn connect(&self) -> (RustConnection, u32) {
        (x11rb::connect(Some(&self.display)).unwrap().0, self.window.parse().unwrap())
    }

    /// Sends what a window manager does for the close button.
    pub fn close_window(&self) {
        let (server, window) = self.connect();
        let atom = |name: &[u8]| server.intern_atom(false, name).unwrap().reply().unwrap().atom;
        let words = [atom(b"WM_DELETE_WINDOW"), 0, 0, 0, 0];
        let message = ClientMessageEvent::new(32, window, atom(b"WM_PROTOCOLS"), words);
        server.send_event(false, window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }

    /// The width and height of the window's first icon.
    pub fn icon_size(&self) -> Vec<u32> {
        let (server, window) = self.connect();
        let icon = server.intern_atom(false, b"_NET_WM_ICON").unwrap().reply().unwrap().atom;
        let request = server.get_property(false, window, icon, AtomEnum::CARDINAL, 0, 2);
        request.unwrap().reply().unwrap().value32().into_iter().flatten().collect()
    }

    /// The window's WM_CLASS.
    pub fn class(&self) -> Vec<u8> {
        let (server, window) = self.connect();
        let request =
            server.get_property(false, window, AtomEnum::WM_CLASS, AtomEnum::STRING, 0, 8);
        request.unwrap().reply().unwrap().value
    }

    /// The top rows of the window, as the server shows them.
    pub fn pixels(&self, width: u16, height: u16) -> Vec<u32> {
        let (server, window) = self.connect();
        let (image, _) = Image::get(&server, window, 0, 0, width, height).unwrap();
        let points = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        points.map(|(x, y)| image.get_pixel(x, y) & 0xFFFFFF).collect()
    }

    pub fn keys(&self, keys: &str) {
        self.xdotool(&format!("key {keys}"));
    }

    pub fn type_text(&self, text: &str) {
        assert!(self.command("xdotool").args(["type", "--", text]).status().unwrap().success());
    }

    #[track_caller]
    pub fn until(&mut self, mut condition: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !condition(self) {
            let said = || self.read("../stdout") + &self.read("../stderr");
            assert!(start.elapsed() < PATIENCE, "it never happened. egao said:\n{}", said());
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    #[track_caller]
    pub fn until_said(&mut self, words: &str) {
        self.until(|screen| (screen.read("../stdout") + &screen.read("../stderr")).contains(words));
    }

    #[track_caller]
    pub fn until_sized(&mut self, size: &str) {
        self.until(|screen| screen.xdotool("getwindowgeometry WINDOW").contains(size));
    }

    /// Returns the exit status.
    #[track_caller]
    pub fn until_closed(&mut self) -> Option<i32> {
        self.until(|screen| screen.egao.as_mut().unwrap().0.try_wait().unwrap().is_some());
        self.egao.take().unwrap().0.wait().unwrap().code()
    }

    /// Prints numbers at the prompt, which must have the keys, and reads them from `--print`.
    #[track_caller]
    pub fn ask<const N: usize>(&mut self, expressions: [&str; N]) -> [i64; N] {
        self.questions += 1;
        let mark = format!("<{}>", self.questions);
        self.type_text(&format!("?\"{mark}\";{}", expressions.join(";\" \";")));
        self.keys("Return");
        self.until_said(&mark);
        let printed = self.read("../stdout");
        let answer = printed.split_once(&mark).unwrap().1.lines().next().unwrap();
        let numbers: Vec<i64> = answer.split(' ').map(|number| number.parse().unwrap()).collect();
        numbers.try_into().unwrap()
    }
}
