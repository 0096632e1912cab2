//! A cart: a folder of files, and the program in it that starts.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};

use super::file::Kind;
use super::file_index::{Form, Listed};
use super::folder::{Folder, MemoryFolder};
use super::limits::PROGRAM_CHARACTERS;
use super::manifest::{MANIFEST, Manifest, Speed};
use super::name::{DEFAULT_PROJECT, FileName, Space, is_project_name};
use super::slot::{Slot, SlotNumber, with_last_line_ended};
use super::store::{Saves, Store};
use super::{container, dump, include};
use crate::basic::{Error, Source, units};
use crate::wording::first_few;

/// How many names a message lists.
const SHOWN: usize = 40;

/// Clones share one store, and so get the same answers.
#[derive(Clone)]
pub struct Cart {
    /// What people call it: `shooter`.
    pub name: String,
    /// The path of the program that starts, within the folder: `shooter.prg`.
    pub entry: String,
    /// That program, as slot 0 first holds it.
    pub program: Slot,
    /// What the slots 1 to 3 start with. They are loaded, as by LOAD, but not yet compiled.
    pub other_slots: BTreeMap<SlotNumber, Slot>,
    pub speed: Speed,
    /// What PROJECT answers: `""`, unless the cart comes from a 3DS.
    pub project: String,
    /// The project of `cart.toml`, if its name breaks the rule.
    pub ignored_project: Option<String>,
    /// Whether a saved text goes into a slot in place of the folder's program of its name, as it
    /// did when the first release recorded its replays.
    pub lets_texts_replace_programs: bool,
    /// The folder's files that FILES does not list, because the player who made a replay lacked them.
    pub unlisted: Rc<BTreeSet<FileName>>,
    pub store: Rc<Store>,
}

impl Cart {
    /// A cart that holds only this program, as `main.prg`.
    pub fn from_text(text: &str) -> Cart {
        const ENTRY: &str = "main.prg";
        let store =
            Store::new(Rc::new(MemoryFolder::from_iter([(ENTRY, text.as_bytes().to_vec())])));
        // A live edit follows only the files that count as read.
        let _ = store.bytes(ENTRY);
        Cart {
            name: "main".into(),
            entry: ENTRY.into(),
            program: Slot::new("MAIN", ENTRY, &units(text)),
            other_slots: BTreeMap::new(),
            speed: Speed::default(),
            project: String::new(),
            ignored_project: None,
            lets_texts_replace_programs: false,
            unlisted: Rc::default(),
            store: Rc::new(store),
        }
    }

    /// Opens a folder, with no saved data. Without `entry`, `cart.toml` or a guess picks the program.
    pub fn open(name: &str, folder: Rc<dyn Folder>, entry: Option<&str>) -> Result<Cart> {
        let store = Store::new(folder);
        let manifest = store.manifest()?;
        let entry = match entry.or(manifest.entry.as_deref()) {
            Some(entry) => find_entry(&store, entry)?,
            None => guess_entry(&store, name)?,
        };
        Cart::start(name, store, &entry)
    }

    /// Opens the program at an exact path. `folder_name` is the name of the project that it may belong to.
    pub fn open_file(folder_name: &str, folder: Rc<dyn Folder>, path: &str) -> Result<Cart> {
        let name = path.strip_suffix(".prg").unwrap_or(path).into();
        Ok(Cart { name, ..Cart::start(folder_name, Store::new(folder), path)? })
    }

    fn start(name: &str, store: Store, entry: &str) -> Result<Cart> {
        let manifest = store.manifest()?;
        let listed = store.describe(entry)?;
        let is_from_3ds = listed.form == Form::Container;
        let project = manifest.project.as_deref().or(is_from_3ds.then_some(name));
        let project = project.filter(|name| is_project_name(name));
        let mut other_slots = BTreeMap::new();
        for (&number, file) in &manifest.slots {
            let slot = store.program(file).with_context(|| format!("{MANIFEST}: slot {number}"))?;
            other_slots.insert(number, slot);
        }
        Ok(Cart {
            name: name.into(),
            entry: entry.into(),
            program: read_program(&store, entry)?,
            other_slots,
            speed: manifest.speed.unwrap_or(if is_from_3ds { Speed::New3ds } else { Speed::Fast }),
            project: project.unwrap_or("").to_ascii_uppercase(),
            ignored_project: manifest.project.clone().filter(|name| !is_valid_in_manifest(name)),
            lets_texts_replace_programs: false,
            unlisted: Rc::default(),
            store: Rc::new(store),
        })
    }

    /// The same cart with this saved data instead of its own. A saved file never replaces the
    /// program that starts.
    pub fn with_saves(&self, mut saves: Saves) -> Cart {
        saves.retain(|name, _| name.space != Space::Text || name.name() != self.program.name);
        let store = Rc::new(self.store.afresh(saves, self.store.edits().clone()));
        // The programs are read again so that they count among the files read.
        self.read_from(store.clone()).unwrap_or_else(|_| Cart { store, ..self.clone() })
    }

    /// The cart as its folder is now. It keeps the saved data of its launch, except where the
    /// folder's own file has changed. `edits` are paths, each with a text that stands in for that file.
    pub fn reload<'a>(&self, edits: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Cart> {
        let edits = edits.into_iter().map(|(path, text)| (path.into(), text.as_bytes().into()));
        self.reload_with(edits.collect())
    }

    /// The same, with any bytes to stand in for files.
    pub fn reload_with(&self, edits: BTreeMap<String, Rc<[u8]>>) -> Result<Cart> {
        let now = self.store.afresh(Saves::new(), edits);
        let mut saves = self.store.saves().clone();
        saves.retain(|name, _| !now.has_changed_since(&self.store, name));
        self.read_from(Rc::new(now.afresh(saves, now.edits().clone())))
    }

    /// The same cart on another store of its folder.
    fn read_from(&self, store: Rc<Store>) -> Result<Cart> {
        let mut other_slots = self.other_slots.clone();
        for slot in other_slots.values_mut().filter(|slot| store.locate(&slot.path).is_some()) {
            *slot = read_program(&store, &slot.path)?;
        }
        Ok(Cart { program: read_program(&store, &self.entry)?, other_slots, store, ..self.clone() })
    }

    /// Those of the other slots whose files are not in the cart's folder.
    pub fn slots_from_outside(&self) -> impl Iterator<Item = (SlotNumber, &Slot)> {
        let slots = self.other_slots.iter().map(|(&number, slot)| (number, slot));
        slots.filter(|(_, slot)| self.store.locate(&slot.path).is_none())
    }

    /// The program that starts, with its includes.
    pub fn source(&self) -> Result<Source, Error> {
        include::expand(&self.store, &self.program, 0)
    }
}

/// The default project is written as an empty name, or as a 3DS's SD card has it.
pub(super) fn is_valid_in_manifest(project: &str) -> bool {
    is_project_name(project) || project.is_empty() || project == DEFAULT_PROJECT
}

impl Store {
    /// The program that a person means by a name or a path, as a slot holds it.
    pub fn program(&self, name: &str) -> Result<Slot> {
        read_program(self, &find_entry(self, name)?)
    }

    /// The paths of the files that the program at a path includes, if all of them can be read.
    pub fn includes_of(&self, path: &str) -> Vec<String> {
        let program = read_program(self, path).ok();
        let source = program.and_then(|program| include::expand(self, &program, 0).ok());
        let includes = source.iter().flat_map(|source| source.files().iter().skip(1));
        includes.map(|file| file.name.to_string()).collect()
    }

    pub fn manifest(&self) -> Result<Manifest> {
        match self.locate(MANIFEST) {
            Some(path) => Manifest::parse(&self.bytes(&path)?).context(path),
            None => Ok(Manifest::default()),
        }
    }
}

impl MemoryFolder {
    /// A packed project's files, as a 3DS would store them.
    pub fn unpacked(bytes: &[u8]) -> Result<MemoryFolder> {
        let members = container::unpack(bytes)?.into_iter().map(|(name, file)| {
            let path = format!("{}{}", name.space.letter(), name.name());
            (path, container::write(&file, &container::unsigned))
        });
        Ok(members.collect())
    }
}

pub(super) fn read_program(store: &Store, path: &str) -> Result<Slot> {
    let text = read_program_text(store, path)?;
    Ok(Slot::new(&store.describe(path)?.name, path, &text))
}

pub(super) fn read_program_text(store: &Store, path: &str) -> Result<Vec<u16>> {
    let file = store.file(path)?;
    let kind = file.kind;
    ensure!(kind.space() == Space::Text, "{path} is {} data, not a program", kind.describe());
    let text = file.text();
    ensure!(
        text.len() <= PROGRAM_CHARACTERS,
        "{path} is too long: a program has at most {PROGRAM_CHARACTERS} characters"
    );
    Ok(with_last_line_ended(text))
}

/// The text file that a person means by a name: a path, with or without `.prg`, or a SmileBASIC name.
pub(super) fn find_program(store: &Store, name: &str) -> Option<String> {
    let by_path = store.locate(name).or_else(|| store.locate(&format!("{name}.prg")));
    by_path.or_else(|| Some(store.index().find_text(name)?.path.clone()))
}

pub(super) fn find_entry(store: &Store, entry: &str) -> Result<String> {
    let by_name = store.index().find_text(entry).filter(|listed| listed.form == Form::Container);
    let path = by_name.map(|listed| listed.path.clone()).or_else(|| find_program(store, entry));
    path.with_context(|| format!("there is no program {entry}; {}", choices(&programs(store))))
}

/// The files marked as programs or, if there are none, the texts that are not tunes.
fn programs(store: &Store) -> Vec<&Listed> {
    let of_kind = |kind| -> Vec<&Listed> {
        let is_wanted = |listed: &&Listed| {
            let could_run = listed.is_recognised && listed.form != Form::Tune;
            listed.kind == kind && could_run && !listed.name.starts_with("@BACKUP")
        };
        store.index().all().iter().filter(is_wanted).collect()
    };
    let programs = of_kind(Kind::Program);
    if programs.is_empty() { of_kind(Kind::Text) } else { programs }
}

pub(super) fn guess_entry(store: &Store, project: &str) -> Result<String> {
    let programs = programs(store);
    let named = |name: &str| {
        let is_named = |listed: &&&Listed| {
            [name, &format!("{name}.PRG")].iter().any(|name| listed.name.eq_ignore_ascii_case(name))
        };
        programs.iter().find(is_named)
    };
    match (&programs[..], named(project).or_else(|| named("MAIN"))) {
        ([entry], _) | (_, Some(entry)) => Ok(entry.path.clone()),
        ([], _)
            if let projects = Vec::from_iter(dump::projects(store.folder()).into_keys())
                && !projects.is_empty() =>
        {
            bail!(UnclearStart::Projects(first_few(&projects, SHOWN)))
        }
        ([], _) => match carts_within(store.folder()) {
            carts if carts.is_empty() => bail!("there is no program in it"),
            carts => bail!(
                "there is no program in it, but it holds {}: name one of those",
                first_few(&carts, SHOWN)
            ),
        },
        _ => bail!(UnclearStart::Programs(choices(&programs))),
    }
}

/// The error for a folder in which several things could start, with the words that list them.
#[derive(Debug)]
pub enum UnclearStart {
    Programs(String),
    Projects(String),
}

impl UnclearStart {
    /// The message for someone who has no command line.
    pub fn without_options(&self) -> String {
        match self {
            Self::Programs(choices) => format!(
                "it is not clear which program starts: call it main.prg, or name it as the entry in cart.toml; {choices}"
            ),
            Self::Projects(names) => {
                format!(
                    "there is no program in it, but it holds the projects {names}: open one of those"
                )
            }
        }
    }
}

impl fmt::Display for UnclearStart {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Programs(choices) => {
                write!(f, "it is not clear which program starts: pick one with --entry; {choices}")
            }
            Self::Projects(names) => write!(
                f,
                "there is no program in it, but it holds the projects {names}: start one with --entry PROJECT or --entry PROJECT/NAME"
            ),
        }
    }
}

/// The subfolders and packed projects.
fn carts_within(folder: &dyn Folder) -> Vec<String> {
    let is_packed = |name: &str| {
        folder.read(name, container::HEAD).is_ok_and(|head| container::is_project(&head))
    };
    let names = folder.list("").into_iter().filter(|name| !name.starts_with('.'));
    names.filter(|name| name.ends_with('/') || is_packed(name)).collect()
}

fn choices(programs: &[&Listed]) -> String {
    let names: Vec<&str> = programs.iter().map(|listed| &*listed.name).collect();
    match programs.len() {
        0 => "the cart has no programs".into(),
        _ => format!("the cart has {}", first_few(&names, SHOWN)),
    }
}
