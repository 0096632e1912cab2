//! Locks between tabs. A tab may die without a word, so its claims run out unless it renews them.
//!
//! A claim's key is the namespace, `#` and the path. Its value is the tab's number and the second
//! at which the claim runs out.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;
use std::rc::Rc;

use super::Site;
use crate::platform::Lock;

/// A browser runs a hidden tab's timers only once a minute.
const LEASE_SECONDS: u64 = 150;

#[derive(Clone)]
pub struct Leases {
    site: Rc<dyn Site>,
    prefix: String,
    tab: u32,
    held: Rc<RefCell<BTreeSet<String>>>,
}

struct Lease {
    leases: Leases,
    key: String,
}

impl Leases {
    pub(super) fn new(site: Rc<dyn Site>, namespace: &str) -> Self {
        Self { tab: site.random(), site, prefix: format!("{namespace}#"), held: Rc::default() }
    }

    pub(super) fn claim(&self, path: &Path) -> Option<Lock> {
        let key = format!("{}{}", self.prefix, path.display());
        if self.held.borrow().contains(&key) || self.is_another_tabs(&key) {
            return None;
        }
        self.held.borrow_mut().insert(key.clone());
        self.renew();
        Some(Box::new(Lease { leases: self.clone(), key }))
    }

    /// To be called at least once a minute.
    pub fn renew(&self) {
        let value = format!("{} {}", self.tab, self.site.now().as_secs() + LEASE_SECONDS);
        for key in self.held.borrow().iter() {
            self.write(key, Some(&value));
        }
    }

    /// Lets go of every claim until the next renewal, because the page is being left.
    pub fn suspend(&self) {
        for key in self.held.borrow().iter() {
            self.write(key, None);
        }
    }

    fn write(&self, key: &str, value: Option<&str>) {
        if !self.is_another_tabs(key) {
            self.site.set(key, value);
        }
    }

    fn is_another_tabs(&self, key: &str) -> bool {
        let value = self.site.get(key).unwrap_or_default();
        let Some((tab, end)) = value.split_once(' ') else { return false };
        let is_current = end.parse().is_ok_and(|end: u64| end > self.site.now().as_secs());
        is_current && tab != self.tab.to_string()
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.leases.held.borrow_mut().remove(&self.key);
        self.leases.write(&self.key, None);
    }
}
