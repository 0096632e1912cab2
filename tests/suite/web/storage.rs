//! Tabs that share a stand-in for `localStorage`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use egao::platform::web::storage::{BrowserStorage, Refusals, Site};
use egao::platform::{SharedStorage, Storage};
use egao::project::{Reason, SaveHistory};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

#[derive(Default)]
struct TestSite {
    values: RefCell<BTreeMap<String, String>>,
    is_full: Cell<bool>,
    /// A nearly full site takes a new value for a key, but no new key.
    is_nearly_full: Cell<bool>,
    downloads: RefCell<Vec<PathBuf>>,
    seconds: Cell<u64>,
    numbers_given: Cell<u32>,
}

impl Site for TestSite {
    fn keys(&self) -> Vec<String> {
        self.values.borrow().keys().cloned().collect()
    }

    fn get(&self, key: &str) -> Option<String> {
        self.values.borrow().get(key).cloned()
    }

    fn set(&self, key: &str, value: Option<&str>) -> bool {
        match value {
            Some(_) if self.is_full.get() => return false,
            Some(_) if self.is_nearly_full.get() && self.get(key).is_none() => return false,
            Some(value) => self.values.borrow_mut().insert(key.into(), value.into()),
            None => self.values.borrow_mut().remove(key),
        };
        true
    }

    fn download(&self, path: &Path, _: &[u8]) {
        self.downloads.borrow_mut().push(path.into());
    }

    fn now(&self) -> Duration {
        Duration::from_secs(self.seconds.get())
    }

    fn random(&self) -> u32 {
        self.numbers_given.replace(self.numbers_given.get() + 1)
    }
}

fn tab(site: &Rc<TestSite>) -> BrowserStorage {
    BrowserStorage::open(site.clone(), "egao:console", Refusals::Remembered)
}

#[test]
fn the_first_format_still_opens_and_other_values_are_passed_over() {
    let site = Rc::new(TestSite::default());
    site.set("egao:console/projects/a.prg", Some("1:szcEAA=="));
    site.set("egao:console/projects/damaged.prg", Some("1:!"));
    site.set("egao:console-2/projects/b.prg", Some("1:szcEAA=="));
    let storage = tab(&site);
    assert_eq!(storage.paths_in(Path::new("/projects")), [Path::new("/projects/a.prg")]);
    assert_eq!(storage.read(Path::new("/projects/a.prg")).unwrap(), b"?1");
}

#[test]
fn any_bytes_come_back_and_take_little_more_than_half_a_character_each() {
    let site = Rc::new(TestSite::default());
    let path = Path::new("/projects/my game/maps/level 1.tmx");
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for length in (0..64).chain([30_000]) {
        let bytes: Vec<u8> = (0..length).map(|_| random.random()).collect();
        tab(&site).write(path, &bytes).unwrap();
        assert_eq!(tab(&site).read(path).unwrap(), bytes);
        let units = site.get(&site.keys()[0]).unwrap().encode_utf16().count();
        assert!(units <= length * 54 / 100 + 8, "{units} for {length}");
    }
}

#[test]
fn a_value_of_any_text_is_passed_over_or_read() {
    let site = Rc::new(TestSite::default());
    let mut random = Xoshiro256PlusPlus::seed_from_u64(2);
    for number in 0..300 {
        let text: String = (0..number % 40).map(|_| random.random::<char>()).collect();
        site.set(&format!("egao:console/projects/{number}"), Some(&format!("2:{text}")));
    }
    site.set("egao:console/projects/a.prg", Some("1:szcEAA=="));
    assert_eq!(tab(&site).read(Path::new("/projects/a.prg")).unwrap(), b"?1");
}

#[test]
fn tabs_see_each_others_writes_and_deletions_but_keep_what_was_refused() {
    let site = Rc::new(TestSite::default());
    let [one, two] = [tab(&site), tab(&site)];
    let [a, b] = ["/projects/game/a.prg", "/projects/game/b.prg"].map(Path::new);
    one.write(a, b"one").unwrap();
    two.write(b, b"two").unwrap();
    one.follow_other_tabs();
    assert_eq!(one.read(b).unwrap(), b"two");

    site.is_full.set(true);
    one.write(a, b"refused").unwrap();
    assert!(one.has_refused_under(Path::new("/projects")));
    two.follow_other_tabs();
    two.remove(Path::new("/projects/game")).unwrap();
    one.follow_other_tabs();
    assert_eq!(one.read(a).unwrap(), b"refused");
    assert!(!one.exists(b));
}

#[test]
fn a_file_is_not_stored_before_its_backup_and_both_are_once_there_is_room() {
    let site = Rc::new(TestSite::default());
    let [file, backup] = ["/projects/g/map.txt", "/projects/g/map.txt.bak"].map(Path::new);
    let storage = tab(&site);
    storage.write(file, b"old").unwrap();
    site.is_nearly_full.set(true);
    storage.write(backup, b"old").unwrap();
    storage.write(file, b"new").unwrap();
    assert_eq!(tab(&site).read(file).unwrap(), b"old");

    site.is_nearly_full.set(false);
    storage.retry_refused();
    assert_eq!([file, backup].map(|path| tab(&site).read(path).unwrap()), [b"new", b"old"]);
    assert!(!storage.has_refused_under(Path::new("/projects")));
}

#[test]
fn a_refusal_that_is_reported_leaves_the_old_file() {
    let site = Rc::new(TestSite::default());
    let storage = BrowserStorage::open(site.clone(), "egao:game", Refusals::Reported);
    let [old, new] = ["/user/saves/old", "/user/saves/new"].map(Path::new);
    storage.write(old, b"1").unwrap();
    site.is_full.set(true);
    assert!(storage.write(old, b"2").is_err() && storage.write(new, b"2").is_err());
    assert_eq!(storage.read(old).unwrap(), b"1");
    assert!(!storage.exists(new));
}

#[test]
fn a_folder_looks_the_same_in_whatever_order_its_files_were_loaded() {
    let site = Rc::new(TestSite::default());
    let first = tab(&site);
    for path in ["/projects/b/b.prg", "/projects/a/a.prg"] {
        first.write(Path::new(path), b"?1").unwrap();
    }
    let look = |tab: &BrowserStorage, path: &str| tab.metadata(Path::new(path)).unwrap();
    assert_eq!(look(&first, "/projects/a"), look(&tab(&site), "/projects/a"));
    assert_ne!(look(&first, "/projects/a"), look(&first, "/projects/b"));
}

#[test]
fn a_claim_holds_while_it_is_renewed() {
    let site = Rc::new(TestSite::default());
    let [one, two] = [tab(&site), tab(&site)];
    let path = Path::new("/user/recovery/draft");
    let claim = one.lock(path).unwrap();
    assert!(claim.is_some());
    for _ in 0..10 {
        site.seconds.update(|seconds| seconds + 60);
        assert!(two.lock(path).unwrap().is_none());
        one.leases.renew();
    }
    site.seconds.update(|seconds| seconds + 600);
    let taken_over = two.lock(path).unwrap();
    assert!(taken_over.is_some());
    drop(claim);
    assert!(tab(&site).lock(path).unwrap().is_none());
}

#[test]
fn outputs_are_downloaded_and_only_tests_are_kept() {
    let site = Rc::new(TestSite::default());
    let paths = ["/projects/a.gif", "/projects/a/tests/a.replay", "/user/crashes/a.replay"];
    for path in paths {
        tab(&site).write_output(Path::new(path), b"bytes").unwrap();
    }
    assert_eq!(*site.downloads.borrow(), [Path::new(paths[0]), Path::new(paths[1])]);
    assert_eq!(site.keys(), ["egao:console/projects/a/tests/a.replay"]);
}

#[test]
fn one_carts_saved_data_cannot_fill_the_site() {
    let site = Rc::new(TestSite::default());
    let storage = tab(&site);
    let noise = noise(400_000);
    for name in ["A", "B", "C"] {
        storage.write(Path::new(&format!("/user/saves/greedy/{name}.sav")), &noise).unwrap();
    }
    storage.write(Path::new("/user/saves/other/A.sav"), &noise).unwrap();
    assert!(storage.has_refused_under(Path::new("/user/saves/greedy")));

    let reloaded = tab(&site);
    assert_eq!(reloaded.paths_in(Path::new("/user/saves/greedy")).len(), 2);
    assert_eq!(reloaded.read(Path::new("/user/saves/other/A.sav")).unwrap(), noise);
}

#[test]
fn a_renamed_save_gets_the_room_of_its_old_name() {
    let site = Rc::new(TestSite::default());
    let storage = tab(&site);
    let path = |name: &str| PathBuf::from(format!("/user/saves/cart/{name}.sav"));
    for name in ["OLD", "REFUSED", "NEW"] {
        storage.write(&path(name), &noise(600_000)).unwrap();
    }
    storage.remove(&path("OLD")).unwrap();
    assert_eq!(tab(&site).paths_in(Path::new("/user/saves/cart")), [path("NEW")]);
}

#[test]
fn a_full_history_drops_its_oldest_versions_and_nothing_is_refused() {
    let site = Rc::new(TestSite::default());
    let storage = Rc::new(tab(&site));
    let history_in =
        |storage: SharedStorage| SaveHistory::new(&storage, "/user/saves/cart.history".into());
    let mut history = history_in(storage.clone());
    for round in 0..6 {
        let newest =
            history.keep("BMAP".as_ref(), &noise(400_000 + round), Reason::Replaced).unwrap();
        assert!(!storage.has_refused_under(Path::new("/user")), "round {round}");
        assert_eq!(history_in(Rc::new(tab(&site))).versions()[0].id, newest);
    }
}

/// Bytes that do not compress.
fn noise(length: usize) -> Vec<u8> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..length).map(|_| random.random()).collect()
}
