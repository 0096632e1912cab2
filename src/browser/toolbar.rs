//! The methods of a [`Page`] that `console.js` calls. Each does nothing in a page with no studio.

use wasm_bindgen::prelude::*;

use super::console::{Console, LinkContent};
use super::page::Page;

#[wasm_bindgen]
impl Page {
    /// Takes one file of a drop, without its bytes if it could not be read.
    pub fn receive_file(&mut self, name: String, bytes: Option<Vec<u8>>) {
        self.received.push((name, bytes));
    }

    pub fn open_received(&mut self) {
        let files = std::mem::take(&mut self.received);
        self.with_console(|console| console.receive(files));
    }

    pub fn open_link(&mut self, fragment: &str) -> bool {
        self.with_console(|console| console.open_link(fragment))
    }

    pub fn copy_link(&mut self, address: &str) {
        self.with_console(|console| console.copy_link(address, LinkContent::Cart));
    }

    pub fn copy_replay_link(&mut self, address: &str) {
        self.with_console(|console| console.copy_link(address, LinkContent::CartAndReplay));
    }

    pub fn download_project(&mut self) {
        self.with_console(|console| console.download_project());
    }

    pub fn download_page(&mut self) {
        self.with_console(|console| console.download_page());
    }

    pub fn deletable_project(&mut self) -> Option<String> {
        self.with_console(|console| console.deletable_project())
    }

    pub fn delete_project(&mut self) {
        self.with_console(|console| console.delete_project());
    }

    pub fn bookmark(&mut self) -> String {
        self.with_console(|console| console.bookmark())
    }

    pub fn open_bookmark(&mut self, bookmark: &str) {
        self.with_console(|console| console.open_bookmark(bookmark));
    }

    pub fn has_unsaved_work(&mut self) -> bool {
        self.refused_work().is_some() || self.with_console(|console| console.has_unsaved_edits())
    }
}

impl Page {
    fn with_console<T: Default>(&mut self, work: impl FnOnce(&mut Console) -> T) -> T {
        self.console().map(|mut console| work(&mut console)).unwrap_or_default()
    }
}
