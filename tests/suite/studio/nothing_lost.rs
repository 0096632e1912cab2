//! A random day's work on one cart, after which everything that was promised must still be found.
//!
//! Each typed line and each save of the game is a word that occurs nowhere else.

use std::collections::BTreeSet;
use std::path::Path;

use egao::platform::{App, Storage};
use egao::project::SavedData;
use egao::session::TransportCommand;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::Rig;

const SEEDS: u64 = 20;
const STEPS: usize = 60;

/// A press of A saves the number that the test has put in `N`, and the code's version.
const GAME: &str = r#"WHILE 1
 IF BUTTON(2) AND #A THEN LAST$="save"+STR$(N)+"v.":SAVE "TXT:SLOT",LAST$
 VSYNC
WEND
"#;

type Action = fn(&mut Day);

struct Window {
    rig: Rig,
    /// Words typed here that egao has not yet had the chance to store.
    typed: Vec<String>,
    /// What the game saved last, if storage has been failing ever since.
    unstored_save: Option<String>,
}

impl Window {
    /// What the game in it has saved last, or nothing.
    fn last_word(&mut self) -> String {
        self.rig.value("LAST$").replace('"', "")
    }

    fn pass(&mut self, ticks: u64) {
        for _ in 0..ticks {
            self.rig.update();
        }
    }
}

struct Day {
    rng: Xoshiro256PlusPlus,
    /// A rig on another cart, through which the test reaches the files.
    outside: Rig,
    windows: Vec<Window>,
    folder: String,
    is_disk_full: bool,
    words_made: u32,
    /// The words that must be found in the end.
    promised_text: BTreeSet<String>,
    last_save: Option<String>,
    /// Saves that were the newest when their window was rewound.
    rewound_saves: BTreeSet<String>,
    /// What closed windows wrote to the terminal.
    terminal: String,
    story: Vec<&'static str>,
}

impl Day {
    fn new(seed: u64) -> Day {
        let outside = Rig::new(&[("other/other.prg", b""), ("game/game.prg", GAME.as_bytes())]);
        Day {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            outside,
            windows: Vec::new(),
            folder: "game".into(),
            is_disk_full: false,
            words_made: 0,
            promised_text: BTreeSet::new(),
            last_save: None,
            rewound_saves: BTreeSet::new(),
            terminal: String::new(),
            story: Vec::new(),
        }
    }

    fn entry(&self) -> String {
        format!("{}/game.prg", self.folder)
    }

    fn new_number(&mut self) -> u32 {
        self.words_made += 1;
        self.words_made
    }

    fn set_disk_full(&mut self, is_full: bool) {
        self.is_disk_full = is_full;
        self.outside.storage.limit_changes(is_full.then_some(0));
    }

    fn step(&mut self) {
        let actions: [(&str, Action); 18] = [
            ("type", Day::type_line),
            ("type", Day::type_line),
            ("type", Day::type_line),
            ("Ctrl+S", Day::save_text),
            ("game saves", Day::save_in_game),
            ("game saves", Day::save_in_game),
            ("wait", Day::wait),
            ("outside edit", Day::edit_outside),
            ("other window", Day::switch_window),
            ("rewind", Day::rewind),
            ("F6", Day::replay_on_new_code),
            ("new version, F6", Day::replay_new_version),
            ("rewind, new version, F8", Day::play_kept_inputs),
            ("F5", |day| day.press("F5")),
            ("move", Day::move_folder),
            ("disk", Day::toggle_disk),
            ("kill", Day::kill),
            ("close", Day::close),
        ];
        if self.windows.is_empty() {
            self.open_window();
        }
        let (name, action) = actions[self.rng.random_range(0..actions.len())];
        self.story.push(name);
        action(self);
    }

    fn open_window(&mut self) {
        let mut rig = self.outside.beside(&self.entry());
        // Painting is most of what a window costs.
        rig.size = (160, 120);
        self.windows.insert(0, Window { rig, typed: Vec::new(), unstored_save: None });
    }

    fn switch_window(&mut self) {
        if self.windows.len() == 1 { self.open_window() } else { self.windows.reverse() }
    }

    fn press(&mut self, chords: &str) {
        self.windows[0].rig.press(chords);
    }

    fn type_line(&mut self) {
        let word = format!("text{}.", self.new_number());
        let window = &mut self.windows[0];
        window.rig.press("F2 Ctrl+Home");
        window.rig.type_text(&format!("'{word}\n"));
        window.rig.press("F2");
        assert!(window.rig.text().contains(&word));
        window.typed.push(word);
    }

    fn save_text(&mut self) {
        self.press("Ctrl+S");
        if !self.is_disk_full {
            self.promised_text.extend(self.windows[0].typed.drain(..));
        }
    }

    /// Long enough for an autosave, and for failed saves to be tried again.
    fn wait(&mut self) {
        let window = &mut self.windows[0];
        window.pass(125);
        if !self.is_disk_full {
            self.promised_text.extend(window.typed.drain(..));
            self.last_save = window.unstored_save.take().or(self.last_save.take());
        }
    }

    fn save_in_game(&mut self) {
        let number = self.new_number();
        let window = &mut self.windows[0];
        // A replay on new code must be over, and the button up.
        window.rig.ticks(8);
        window.rig.studio.session().run_line(&format!("N={number}"));
        window.rig.press("Z");
        let word = window.last_word();
        assert!(word.starts_with(&format!("save{number}v")), "{word} {:?}", self.story);
        assert_eq!(
            window.rig.value("LOAD(\"TXT:SLOT\",0)"),
            format!("\"{word}\""),
            "{:?} {}",
            self.story,
            window.rig.platform.log.borrow()
        );
        self.promise_save(word);
    }

    fn promise_save(&mut self, word: String) {
        if self.is_disk_full {
            self.windows[0].unstored_save = Some(word);
        } else {
            self.last_save = Some(word);
        }
    }

    fn replay_on_new_code(&mut self) {
        let window = &mut self.windows[0];
        let before = window.last_word();
        window.rig.press("F6");
        window.pass(8);
        let word = window.last_word();
        if word != before && !word.is_empty() {
            self.promise_save(word);
        }
    }

    /// Another editor changes what the game saves. Returns the mark that its saves now have.
    fn make_new_version(&mut self) -> String {
        let mark = format!("v{}-", self.new_number());
        let text = self.outside.read(&self.entry());
        self.outside.write(&self.entry(), text.replace("+\"v", &format!("+\"{mark}")));
        self.windows[0].pass(40);
        mark
    }

    fn replay_new_version(&mut self) {
        if !self.is_disk_full {
            self.make_new_version();
            self.replay_on_new_code();
        }
    }

    /// The game saves, and does so again on new code as the same inputs are played.
    fn play_kept_inputs(&mut self) {
        if self.is_disk_full {
            return;
        }
        let start = self.windows[0].rig.frame();
        self.save_in_game();
        let session = self.windows[0].rig.studio.session();
        session.control(TransportCommand::Pause);
        session.seek(start);
        self.windows[0].pass(3);
        let mark = self.make_new_version();
        let window = &mut self.windows[0];
        window.rig.press("F8");
        window.pass(20);
        // A window that has lost its folder sees no edit.
        let word = window.last_word();
        if word.contains(&mark) {
            self.promise_save(word);
        }
    }

    fn rewind(&mut self) {
        let rig = &mut self.windows[0].rig;
        let before = rig.value("LOAD(\"TXT:SLOT\",0)");
        let frame = self.rng.random_range(0..=rig.frame());
        rig.studio.session().seek(frame);
        rig.ticks(3);
        let is_undone = rig.value("LOAD(\"TXT:SLOT\",0)") != before;
        self.rewound_saves
            .extend(self.last_save.clone().filter(|it| is_undone && before.contains(it)));
    }

    /// Another editor adds a line, and saves by renaming a new file over the old.
    fn edit_outside(&mut self) {
        if self.is_disk_full {
            return;
        }
        let word = format!("text{}.", self.new_number());
        let text = self.outside.read(&self.entry());
        self.outside.write("swap", format!("{text}'{word}\n"));
        self.outside.rename("swap", &self.entry());
        self.promised_text.insert(word);
    }

    /// The folder goes next door or out of sight, and a stranger may take its place.
    fn move_folder(&mut self) {
        let number = self.new_number();
        let is_far = self.rng.random_bool(0.3);
        let folder =
            if is_far { format!("/far/{number}/a/b/c/game") } else { format!("game{number}") };
        let old_entry = self.entry();
        self.outside.rename(&self.folder, &folder);
        self.folder = folder;
        if !self.is_disk_full && self.rng.random_bool(0.5) {
            self.outside.write(&old_entry, "'a stranger");
            let mut stranger = self.outside.beside(&old_entry);
            assert_eq!(stranger.text(), "'a stranger");
            assert_eq!(stranger.number("CHKFILE(\"TXT:SLOT\")"), 0);
        }
    }

    /// Once there is room again, every window gets the time to catch up.
    fn toggle_disk(&mut self) {
        self.set_disk_full(!self.is_disk_full);
        for _ in 0..self.windows.len() {
            self.wait();
            self.windows.rotate_left(1);
        }
    }

    /// The process dies, perhaps between two of the writes of a Ctrl+S.
    fn kill(&mut self) {
        if !self.is_disk_full {
            self.outside.storage.limit_changes(Some(self.rng.random_range(0..4)));
        }
        self.press("Ctrl+S");
        self.windows.remove(0);
        self.set_disk_full(self.is_disk_full);
    }

    fn close(&mut self) {
        let Window { mut rig, typed, unstored_save } = self.windows.remove(0);
        rig.press("Ctrl+Q");
        assert!(rig.studio.has_quit() || rig.platform.log.borrow().contains("Still open"));
        rig.studio.close();
        let log = rig.platform.log.take();
        assert!(unstored_save.is_none_or(|word| log.contains(&word)), "{log}");
        self.terminal += &log;
        self.promised_text.extend(typed);
    }

    /// All the text that the manual leads to: the cart's files with their `.bak`s, the drafts that
    /// come back as the cart is opened, and the terminal.
    fn findable_text(&self) -> String {
        let files = self.outside.files_under(&self.outside.path(&self.folder));
        let mut text: String =
            files.iter().map(|(_, bytes)| String::from_utf8_lossy(bytes)).collect();
        let mut open = Vec::new();
        for _ in self.outside.storage.paths_in(Path::new("/user/recovery")) {
            let mut rig = self.outside.beside(&self.entry());
            text += &rig.text();
            open.push(rig);
        }
        text + &self.terminal
    }

    fn check(mut self, seed: u64) {
        if self.is_disk_full {
            self.toggle_disk();
        }
        self.windows.clear();
        let context = format!("seed {seed}: {}", self.story.join(", "));
        let text = self.findable_text();
        for word in &self.promised_text {
            assert!(text.contains(word), "{word} is lost. {context}");
        }
        let loaded = || self.outside.beside(&self.entry()).value("LOAD(\"TXT:SLOT\",0)");
        if let Some(word) = &self.last_save {
            assert_eq!(loaded(), format!("\"{word}\""), "{context}");
        }
        let data =
            SavedData::open(&*self.outside.platform, &self.outside.path(&self.entry())).unwrap();
        let earlier = data.history().filter_map(|(_, saved)| saved.file);
        let mut saves: String =
            earlier.map(|file| String::from_utf16_lossy(&file.text())).collect();
        saves += &loaded();
        for word in &self.rewound_saves {
            assert!(saves.contains(word), "{word} is not in the history. {context}");
        }
    }
}

#[test]
fn whatever_was_saved_or_autosaved_can_be_found() {
    for seed in 0..SEEDS {
        let mut day = Day::new(seed);
        for _ in 0..STEPS {
            day.step();
        }
        day.check(seed);
    }
}
