//! The snapshots that make seeking quick, kept under a cap on memory.

use foldhash::HashMap;

use crate::footprint::Footprint;

/// With the machine being played and the allocator's overhead, this stays under 200 MB.
const BYTE_CAP: usize = 140 << 20;
/// The part of the cap that may be reserved for other things than snapshots.
pub const MOST_RESERVED: usize = BYTE_CAP / 2;
/// More snapshots would make thinning slow, and would not make seeking noticeably quicker.
const COUNT_CAP: usize = 1500;

/// Snapshots in order of their effort, which is what it cost to run from the start to each.
pub struct History<T> {
    snapshots: Vec<Snapshot<T>>,
    /// How many snapshots hold the shared block at each address.
    holders: HashMap<usize, u32>,
    bytes: usize,
    /// The memory that the timeline needs for other things, and that counts against the cap.
    reserved_bytes: usize,
    /// What the latest insertion has thinned out. Freeing it can take milliseconds, so that waits.
    thinned_out: Vec<T>,
}

struct Snapshot<T> {
    state: T,
    effort: u64,
    footprint: Footprint,
}

impl<T> History<T> {
    /// The first snapshot is never thinned out.
    pub fn new(start: T, footprint: Footprint) -> Self {
        let mut history = Self {
            snapshots: Vec::new(),
            holders: HashMap::default(),
            bytes: 0,
            reserved_bytes: 0,
            thinned_out: Vec::new(),
        };
        history.insert(start, 0, footprint);
        history
    }

    pub fn bytes(&self) -> usize {
        self.bytes + self.reserved_bytes + self.holders.capacity() * size_of::<(usize, u32)>()
    }

    /// Counts this much memory against the cap, in place of what was reserved before. At least half
    /// of the cap is left for snapshots.
    pub fn reserve(&mut self, bytes: usize) {
        self.reserved_bytes = bytes.min(MOST_RESERVED);
    }

    pub fn start(&self) -> &T {
        &self.snapshots[0].state
    }

    /// The last snapshot for which `is_early` holds, given that it holds up to some point.
    pub fn last_where(&self, is_early: impl Fn(&T) -> bool) -> &T {
        let count = self.snapshots.partition_point(|snapshot| is_early(&snapshot.state));
        &self.snapshots[count.max(1) - 1].state
    }

    /// The effort since the last snapshot at or before `effort`.
    pub fn effort_since_snapshot(&self, effort: u64) -> u64 {
        effort - self.snapshots[self.count_until(effort) - 1].effort
    }

    /// Drops the snapshots at the start for which `is_early` holds, but never the last.
    pub fn drop_early(&mut self, is_early: impl Fn(&T) -> bool) {
        while self.snapshots.len() > 1 && is_early(self.start()) {
            self.remove(0);
        }
    }

    /// Drops the snapshots at the end for which `is_late` holds.
    pub fn drop_late(&mut self, is_late: impl Fn(&T) -> bool) {
        while self.snapshots.len() > 1 && self.snapshots.last().is_some_and(|s| is_late(&s.state)) {
            self.remove(self.snapshots.len() - 1);
        }
    }

    /// Adds a snapshot, and makes room by thinning out those far from it.
    pub fn insert(&mut self, state: T, effort: u64, mut footprint: Footprint) {
        self.free_thinned_out();
        footprint.blocks.shrink_to_fit();
        footprint.own(size_of::<Snapshot<T>>() + size_of_val(footprint.blocks.as_slice()));
        self.bytes += footprint.own_bytes;
        for &(address, bytes) in &footprint.blocks {
            let holders = self.holders.entry(address).or_default();
            if *holders == 0 {
                self.bytes += bytes;
            }
            *holders += 1;
        }
        self.snapshots.insert(self.count_until(effort), Snapshot { state, effort, footprint });
        while self.snapshots.len() > 1
            && (self.bytes() > BYTE_CAP || self.snapshots.len() > COUNT_CAP)
        {
            let state = self.remove(self.least_missed(effort));
            self.thinned_out.push(state);
        }
    }

    pub fn free_thinned_out(&mut self) {
        self.thinned_out.clear();
    }

    fn count_until(&self, effort: u64) -> usize {
        self.snapshots.partition_point(|snapshot| snapshot.effort <= effort)
    }

    /// The snapshot whose loss leaves the smallest gap, relative to its distance from the present.
    /// Gaps therefore grow with that distance. An eighth of the whole history is added to every
    /// distance, which bounds the gaps, so that any moment stays quick to reach.
    fn least_missed(&self, present: u64) -> usize {
        let last = self.snapshots.len() - 1;
        let least_distance = self.snapshots[last].effort / 8 + 1;
        let loss = |index: usize| {
            let gap = self.snapshots[index + 1].effort - self.snapshots[index - 1].effort;
            gap as f64 / (self.snapshots[index].effort.abs_diff(present) + least_distance) as f64
        };
        let losses = (1..last).map(|index| (loss(index), index));
        losses.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(last, |(_, index)| index)
    }

    fn remove(&mut self, index: usize) -> T {
        let Snapshot { state, footprint, .. } = self.snapshots.remove(index);
        self.bytes -= footprint.own_bytes;
        for (address, bytes) in footprint.blocks {
            let holders = self.holders.entry(address).or_default();
            *holders -= 1;
            if *holders == 0 {
                self.holders.remove(&address);
                self.bytes -= bytes;
            }
        }
        state
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MEGABYTE: usize = 1 << 20;

    fn history_of(count: u64, footprint: impl Fn(u64) -> Footprint) -> History<u64> {
        let mut history = History::new(0, footprint(0));
        for effort in 1..count {
            history.insert(effort, effort, footprint(effort));
            assert!(history.bytes() <= BYTE_CAP);
        }
        history
    }

    #[test]
    fn gaps_grow_with_age_but_stay_bounded() {
        let history = history_of(20_000, |_| Footprint { own_bytes: MEGABYTE, blocks: vec![] });
        let gaps: Vec<u64> =
            history.snapshots.windows(2).map(|s| s[1].effort - s[0].effort).collect();
        let even_gap = 20_000 / gaps.len() as u64;
        assert_eq!(*history.start(), 0);
        assert!(gaps.iter().all(|&gap| gap < 5 * even_gap), "{gaps:?}");
        assert!(gaps[gaps.len() - 5..].iter().all(|&gap| gap < even_gap / 2), "{gaps:?}");
    }

    #[test]
    fn a_shared_block_is_paid_for_once_and_until_its_last_holder_goes() {
        let mut history = history_of(200, |effort| Footprint {
            own_bytes: 0,
            blocks: vec![(effort as usize / 100, 60 * MEGABYTE)],
        });
        assert_eq!((history.snapshots.len(), history.bytes() / MEGABYTE), (200, 120));
        history.drop_late(|&effort| effort > 100);
        assert_eq!(history.bytes() / MEGABYTE, 120);
        history.drop_late(|&effort| effort > 99);
        assert_eq!(history.bytes() / MEGABYTE, 60);
    }
}
