//! Decides whose saved data and drafts a cart gets. No rule here deletes any, and each doubt ends
//! in a notice.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::path::Path;

use anyhow::{Context, Result};

use super::cart_record::{CartRecord, Identity};
use super::mentions::Mentions;
use super::program_sample::Likeness;
use super::{CartHome, CartLocation, SaveNotice, SavedFile};
use crate::cart::Store;
use crate::platform::SharedStorage;

/// A cart's home, and what the user should know about how it was chosen.
pub struct FoundHome {
    pub home: CartHome,
    pub notices: Vec<SaveNotice>,
}

/// Finds the home of the cart at a location, and records any move that this brings to light.
pub fn find_home(
    storage: &SharedStorage,
    user_folder: &Path,
    location: &CartLocation,
) -> Result<FoundHome> {
    let location = &location.surroundings();
    let by_turn = |turn| CartHome::by_path(storage, user_folder, location, turn);
    let Some(root) = location.root() else {
        return Ok(FoundHome { home: by_turn(1), notices: Vec::new() });
    };
    // A packed project is a new file each time that it is exported, so its age tells nothing.
    let is_folder = location.writable_folder().is_some();
    let is_taken = |home: CartHome| {
        home.as_stored().record.is_some() || is_folder && home.was_saved_before(root)
    };
    let mut turn = 1;
    while is_taken(by_turn(turn)) {
        turn += 1;
    }
    let mut finder = Finder {
        storage,
        root,
        identity: Identity::at(storage, root).unwrap_or_default(),
        files: location.store(storage)?,
        mentions: OnceCell::new(),
        homes: CartHome::all(storage, user_folder),
        unused: by_turn(turn),
    };
    finder.release_vacated_folders();
    let own = finder.own_home();
    finder
        .homes
        .retain(|home| home.record.as_ref().is_some_and(|it| it.is_at(root)) || home.has_data());
    match own {
        Some(home) => {
            let offers = [finder.offers_of_new_programs(&home), finder.offers_unclaimed(&home)];
            Ok(FoundHome { notices: offers.concat(), home })
        }
        None => finder.home_of_newcomer(),
    }
}

/// Records an empty home for the cart that has just been made in a folder, so that it is never
/// taken for an earlier one.
pub fn give_empty_home(storage: &SharedStorage, user_folder: &Path, folder: &Path) -> Result<()> {
    let location = CartLocation::find(storage, folder)?;
    // A disk that keeps no time of creation may give the new folder a deleted one's identity.
    let identity = Identity::at(storage, folder).unwrap_or_default();
    for mut earlier in CartHome::all(storage, user_folder) {
        if let Some(record) = earlier.record.as_mut().filter(|it| it.identity == identity) {
            record.identity = Identity::default();
            earlier.store_record()?;
        }
    }
    let mut home = (1..=u64::MAX)
        .map(|turn| CartHome::by_path(storage, user_folder, &location, turn))
        .find(|home| home.as_stored().record.is_none() && !home.has_data())
        .context("every home is taken")?;
    home.note_program(&location.open(storage, None)?);
    home.store_record()?;
    home.prune_other_records();
    Ok(())
}

struct Finder<'a> {
    storage: &'a SharedStorage,
    root: &'a Path,
    identity: Identity,
    files: Store,
    /// Those of `files`, once they have been needed.
    mentions: OnceCell<Mentions>,
    homes: Vec<CartHome>,
    /// The home that the cart gets if it has none.
    unused: CartHome,
}

impl Finder<'_> {
    fn recorded(&self) -> impl Iterator<Item = (&CartHome, &CartRecord)> {
        self.homes.iter().filter_map(|home| Some((home, home.record.as_ref()?)))
    }

    /// A folder whose programs have been moved out no longer stands for their cart. If they cannot
    /// be found, and what is there now may be a rewrite of them, the folder keeps its data.
    fn release_vacated_folders(&mut self) {
        let (storage, root) = (self.storage, self.root);
        // A program that was here before has come back, as it does with a branch in Git.
        let has_returned = self.recorded().any(|(home, record)| {
            record.is_at(root) && home.has_data() && self.arrivals(record).next().is_some()
        });
        for home in &mut self.homes {
            let Some(record) = &home.record else { continue };
            let has_moved_to = |folder: &Path| record.has_moved_a_program_to(storage, folder);
            let is_vacated = || (home.has_data() || has_returned) && home.is_vacated();
            let is_found_nearby = || record.find_nearby(storage, has_moved_to).is_some();
            let has_left = if record.is_at(root) {
                is_vacated() && (!record.may_have_been_rewritten(storage) || is_found_nearby())
            } else {
                has_moved_to(root) && is_vacated()
            };
            if has_left && let Some(record) = &mut home.record {
                record.identity = Identity::default();
                // If the record cannot be written, the same is found out again next time.
                let _ = home.store_record();
            }
        }
    }

    /// The home of this very folder, wherever that was before.
    fn own_home(&self) -> Option<CartHome> {
        let has_stayed = |record: &CartRecord| {
            record.is_at(self.root)
                && record.identity == self.identity
                && !self.identity.is_unknown()
        };
        let stayed = self.recorded().find(|(_, record)| has_stayed(record));
        let moved = || self.recorded().find(|(_, it)| it.has_moved_to(self.storage, self.root));
        let (home, _) = stayed.or_else(moved)?;
        Some(self.take_over(home))
    }

    fn take_over(&self, home: &CartHome) -> CartHome {
        let mut home = home.clone();
        if let Some(record) = &mut home.record {
            record.move_to(self.root, self.identity.clone());
        }
        // If the record cannot be written, the same is found out again next time.
        let _ = home.store_record();
        home
    }

    fn home_of_newcomer(&mut self) -> Result<FoundHome> {
        // Data that have no record belong to the folder that was at their path when they were saved.
        if self.unused.has_data() {
            return Ok(FoundHome { home: self.unused.clone(), notices: Vec::new() });
        }
        let doubtful: Vec<usize> = (0..self.homes.len())
            .filter(|&index| self.may_be_related(&self.homes[index]))
            .collect();
        for &index in &doubtful {
            follow_nearby(&mut self.homes[index]);
        }

        let Some((source, record)) = self.predecessor() else {
            let with_data =
                doubtful.iter().map(|&index| &self.homes[index]).filter(|it| it.has_data());
            let notices = with_data.map(|other| SaveNotice::offer(&self.unused, other)).collect();
            return Ok(FoundHome { home: self.unused.clone(), notices });
        };
        if record.is_at(self.root) {
            return Ok(FoundHome { home: self.take_over(source), notices: Vec::new() });
        }
        let notice = source.has_data().then(|| self.inherit(source, record)).transpose()?;
        Ok(FoundHome { home: self.unused.clone(), notices: Vec::from_iter(notice) })
    }

    /// The source keeps its data, in case its cart is only on a disk that is not plugged in.
    fn inherit(&self, source: &CartHome, record: &CartRecord) -> Result<SaveNotice> {
        let mut heir = self.unused.clone();
        let mut left_behind = record.clone();
        if let Some(own) = &mut heir.record {
            for (program, _) in self.arrivals(record) {
                own.programs.extend(left_behind.programs.remove_entry(program));
            }
        }
        let shared_its_folder = self.has_other_programs(record);
        let copied = if shared_its_folder {
            heir.copy_part_from(source, &self.saves_mentioned(source), &self.files)
        } else {
            left_behind = CartRecord { has_successor: true, ..record.clone() };
            heir.copy_from(source)
        };
        if copied.is_err() {
            // Half a copy would pass for the cart's own data next time.
            let drafts = heir.drafts().list().into_iter().map(|draft| draft.path);
            for path in drafts.chain([heir.layer().folder, heir.layer().history().folder]) {
                let _ = self.storage.remove(&path);
            }
        }
        copied.with_context(|| format!("cannot copy the data saved at {}", record.path))?;
        CartHome { record: Some(left_behind), ..source.clone() }.store_record()?;

        let place = record.root().into();
        let has_all = heir.layer().paths().len() == source.layer().paths().len();
        let rest = (!has_all).then(|| (heir.argument(), source.id.clone()));
        Ok(SaveNotice::Inherited { place, rest })
    }

    /// Whether a record's folder is still in its place, with programs that have not come here.
    fn has_other_programs(&self, record: &CartRecord) -> bool {
        let files = CartLocation::Folder(record.root().into()).store(self.storage);
        record.is_in_place(self.storage) && files.is_ok_and(|files| !files.programs().is_empty())
    }

    /// Whether another home's cart was at this path, or may have come here from its own.
    fn may_be_related(&self, home: &CartHome) -> bool {
        match &home.record {
            Some(record) => {
                record.is_at(self.root) || record.has_lost_a_program_to(self.storage, &self.files)
            }
            None if home.is_bundled() => false,
            None => home.label() == self.unused.label() || self.may_have_saved(home),
        }
    }

    /// Data that have no record tell nothing of their cart but a hash of its path. They may be this
    /// folder's if it is old enough, and its programs name one of them.
    fn may_have_saved(&self, home: &CartHome) -> bool {
        !home.was_saved_before(self.root)
            && !home.is_at_first_place_near(self.root)
            && !self.saves_mentioned(home).is_empty()
    }

    fn saves_mentioned(&self, home: &CartHome) -> Vec<SavedFile> {
        let mentions = || self.mentions.get_or_init(|| Mentions::in_programs_of(&self.files));
        let saves = home.layer().read().unwrap_or_default().into_values();
        saves.filter(|saved| mentions().has(&saved.name)).collect()
    }

    /// The recorded programs that are here, and no longer at the record's own path.
    fn arrivals<'a>(&'a self, record: &'a CartRecord) -> impl Iterator<Item = (&'a str, Likeness)> {
        let has_left = |program: &str| record.is_at(self.root) || !self.still_has(record, program);
        record.programs_in(&self.files).filter(move |(program, _)| has_left(program))
    }

    fn still_has(&self, record: &CartRecord, program: &str) -> bool {
        record.is_in_place(self.storage) && self.storage.exists(&record.root().join(program))
            || record.programs_at(self.storage, record.root()).iter().any(|it| it == program)
    }

    /// The home of this cart from before it was cloned again, restored, or taken to another disk.
    fn predecessor(&self) -> Option<(&CartHome, &CartRecord)> {
        let is_predecessor = |record: &CartRecord| {
            if record.is_at(self.root) {
                self.arrivals(record).next().is_some() || record.programs.is_empty()
            } else {
                // Two games that have grown from one template are similar, so that is not enough.
                let has_arrived = self.arrivals(record).any(|(_, it)| it == Likeness::Same);
                has_arrived && !record.has_successor
                    || record.former_identities.contains(&self.identity)
            }
        };
        let candidates = self.recorded().filter(|(_, record)| is_predecessor(record));
        candidates.min_by_key(|(home, record)| {
            (record.has_successor, !record.is_at(self.root), Reverse(home.record_time()))
        })
    }

    /// An offer of data that have no record is repeated until the cart has data of its own.
    fn offers_unclaimed(&self, own: &CartHome) -> Vec<SaveNotice> {
        let unrecorded = self.homes.iter().filter(|it| it.record.is_none() && !it.is_bundled());
        let likely = unrecorded.filter(|other| !own.has_data() && self.may_have_saved(other));
        likely.map(|other| SaveNotice::offer(own, other)).collect()
    }

    /// A lone program that is moved into a known folder leaves its data behind.
    fn offers_of_new_programs(&self, own: &CartHome) -> Vec<SaveNotice> {
        let is_new = |program: &str| own.record.iter().all(|it| !it.programs.contains_key(program));
        let has_lost_one = |(home, record): &(&CartHome, &CartRecord)| {
            home.id != own.id
                && record.programs.keys().any(|program| is_new(program))
                && self.arrivals(record).any(|(program, _)| is_new(program))
                && home.has_data()
        };
        self.recorded()
            .filter(has_lost_one)
            .map(|(other, _)| SaveNotice::offer(own, other))
            .collect()
    }
}

/// Points a home at its folder's new place, if that is near the old one.
fn follow_nearby(home: &mut CartHome) {
    if let Some(record) = home.record.as_mut().filter(|it| !it.is_in_place(&home.storage))
        && let Some(root) = record.search_nearby(&home.storage)
    {
        record.move_to(&root, record.identity.clone());
        // If the record cannot be written, the folder is found when it is next opened.
        let _ = home.store_record();
    }
}
