//! Notices that files have been written, by looking at them. Unlike the system's notifications,
//! that works the same after a rename, on a network share and in a container's mounted folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

/// A file must look the same for this long before it is read.
const SETTLING: Duration = Duration::from_millis(10);
/// An empty or missing one is probably in the middle of being saved, so it is given longer.
const SETTLING_EMPTY: Duration = Duration::from_millis(1500);
/// Some file systems count time in steps of two seconds, within which a second save can look
/// like the first. So a file is reported again this often, for this long.
const AGAIN_EVERY: Duration = Duration::from_millis(200);
const AGAIN_FOR: Duration = Duration::from_millis(2500);

#[derive(Clone, Copy, Default, PartialEq)]
struct Look {
    length: u64,
    modified: Option<SystemTime>,
    /// It differs for a file that was renamed into place with its old time kept.
    created: Option<SystemTime>,
}

struct Watched {
    look: Look,
    since: Instant,
    next_report: Option<Instant>,
}

#[derive(Default)]
pub struct Watcher(BTreeMap<PathBuf, Watched>);

impl Watcher {
    /// Whether the file is worth reading now. It may hold what it did before.
    pub fn may_have_changed(&mut self, path: &Path, now: Instant) -> bool {
        let look = fs::metadata(path).map_or_else(
            |_| Look::default(),
            |it| Look {
                length: it.len(),
                modified: it.modified().ok(),
                created: it.created().ok(),
            },
        );
        let Some(watched) = self.0.get_mut(path).filter(|watched| watched.look == look) else {
            let settled = now + if look.length == 0 { SETTLING_EMPTY } else { SETTLING };
            self.0.insert(path.into(), Watched { look, since: now, next_report: Some(settled) });
            return false;
        };
        let is_due = watched.next_report.is_some_and(|due| due <= now);
        if is_due {
            watched.next_report = (now < watched.since + AGAIN_FOR).then_some(now + AGAIN_EVERY);
        }
        is_due
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_reported_once_it_has_settled_and_then_left_alone() {
        let folder = tempfile::tempdir().unwrap();
        let (path, start) = (folder.path().join("a.prg"), Instant::now());
        let mut watcher = Watcher::default();
        let mut at = |ms| watcher.may_have_changed(&path, start + Duration::from_millis(ms));
        fs::write(&path, "").unwrap();
        assert_eq!([at(0), at(500)], [false, false]);
        fs::write(&path, "A=1").unwrap();
        assert_eq!([at(510), at(530), at(550), at(750)], [false, true, false, true]);
        assert_eq!([at(4000), at(5000)], [true, false]);
    }
}
