//! A dump: a folder whose subfolders are projects from one 3DS, which see each other.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::file::Kind;
use super::file_index::{FileIndex, Form};
use super::folder::{Folder, subfolders};
use super::limits::MANIFEST_BYTES;
use super::manifest::{MANIFEST, Manifest};

/// Emulators keep the projects in `ARCHIVE/user/NAME/`.
const DEPTH: usize = 3;
/// The folder may be anything, such as the user's whole home.
const MOST_FOLDERS: usize = 4096;

/// One project of a dump, as a cart's folder. Paths that lead up and out of it reach the rest of the dump.
pub struct DumpProject {
    dump: Rc<dyn Folder>,
    /// The project's path within the dump, with a last `/`.
    pub path: String,
    pub name: String,
    /// Every project's path within the dump, by its name.
    projects: BTreeMap<String, String>,
    location: Option<PathBuf>,
}

impl DumpProject {
    /// The project that `entry` starts with, by its name or its folder, and the program that
    /// follows that. With no entry, it is the only project that has programs. `None` if the
    /// folder is no dump, or there is no such project.
    pub fn find(
        dump: &Rc<dyn Folder>,
        entry: Option<&str>,
    ) -> Option<(DumpProject, Option<String>)> {
        let projects = projects(&**dump);
        let (name, program) = match entry {
            Some(entry) => split_entry(&projects, entry)?,
            None => {
                let runnable =
                    projects.iter().filter(|(_, path)| FileIndex::new(&**dump, path).has_program());
                let [(name, _)] = Vec::from_iter(runnable)[..] else { return None };
                (name.clone(), None)
            }
        };
        let path = projects[&name].clone();
        let location = dump.location().map(|root| root.join(path.trim_end_matches('/')));
        Some((DumpProject { dump: dump.clone(), path, name, projects, location }, program))
    }

    /// The way from the project up to the dump.
    fn way_up(&self) -> String {
        "../".repeat(self.path.matches('/').count())
    }

    fn in_dump(&self, path: &str) -> String {
        path.strip_prefix(&self.way_up())
            .map_or_else(|| format!("{}{path}", self.path), String::from)
    }
}

/// The paths of a dump's projects, by their names. A folder with programs or data of its own is no dump.
pub(super) fn projects(folder: &dyn Folder) -> BTreeMap<String, String> {
    let mut projects = BTreeMap::new();
    let own = FileIndex::new(folder, "");
    if own.all().iter().any(|listed| listed.kind != Kind::Text || listed.form == Form::Container) {
        return projects;
    }
    let mut level = subfolders(folder, "");
    for _ in 0..DEPTH {
        let mut deeper = Vec::new();
        for path in level.into_iter().take(MOST_FOLDERS) {
            match project_name(folder, &path) {
                Some(name) => {
                    projects.entry(name).or_insert(path);
                }
                None => deeper.extend(subfolders(folder, &path)),
            }
        }
        level = deeper;
    }
    projects
}

/// A subfolder is a project if its `cart.toml` names one, as after an import, or if it holds containers.
fn project_name(folder: &dyn Folder, path: &str) -> Option<String> {
    let manifest = folder.read(&format!("{path}{MANIFEST}"), MANIFEST_BYTES).ok();
    let named = manifest.and_then(|bytes| Manifest::parse(&bytes).ok()?.project);
    let has_containers =
        || FileIndex::new(folder, path).all().iter().any(|it| it.form == Form::Container);
    let own_name = path.trim_end_matches('/').rsplit('/').next()?;
    match named {
        Some(name) if !name.is_empty() => Some(name.to_ascii_uppercase()),
        _ => (named.is_some() || has_containers()).then(|| own_name.to_ascii_uppercase()),
    }
}

fn split_entry(
    projects: &BTreeMap<String, String>,
    entry: &str,
) -> Option<(String, Option<String>)> {
    let entry = entry.replace('\\', "/") + "/";
    let after = |start: &str| {
        let (head, rest) = entry.split_at_checked(start.len())?;
        head.eq_ignore_ascii_case(start).then(|| rest.trim_end_matches('/').to_owned())
    };
    projects.iter().find_map(|(name, path)| {
        let program = after(path).or_else(|| after(&format!("{name}/")))?;
        Some((name.clone(), Some(program).filter(|program| !program.is_empty())))
    })
}

impl Folder for DumpProject {
    fn list(&self, subfolder: &str) -> BTreeSet<String> {
        self.dump.list(&self.in_dump(subfolder))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.dump.read(&self.in_dump(path), limit)
    }

    fn location(&self) -> Option<&Path> {
        self.location.as_deref()
    }

    fn links(&self, subfolder: &str) -> BTreeSet<String> {
        self.dump.links(&self.in_dump(subfolder))
    }

    fn other_projects(&self) -> BTreeMap<String, String> {
        let others = self.projects.iter().filter(|(name, _)| **name != self.name);
        others.map(|(name, path)| (name.clone(), format!("{}{path}", self.way_up()))).collect()
    }
}
