//! How `egao doc` and the window find a topic of the reference, lay it out, and run its example.

mod layout;
mod search;

use std::rc::Rc;

pub use layout::{Line, LineKind, lay_out};
pub use search::search;

use crate::cart::{Cart, MemoryFolder, bundled};
use crate::reference::{Topic, topics};

const EXAMPLE_PATH: &str = "example.prg";

/// The topics that explain a word, in either case. A shell makes `$`, `#` and `%` awkward to type,
/// so those may be left off.
pub fn named(word: &str) -> Vec<&'static Topic> {
    let is_word = |name: &String| {
        let bare_name = name.trim_matches(['$', '#', '%']);
        name.eq_ignore_ascii_case(word) || bare_name.eq_ignore_ascii_case(word)
    };
    topics().iter().filter(|topic| topic.names.iter().any(is_word)).collect()
}

/// The bundled cart whose maps or sounds a topic's example loads, if it needs any.
fn lending_cart(topic: &Topic) -> Option<&'static str> {
    matches!(topic.library()?, "maps.prg" | "sounds.prg").then_some("platformer")
}

/// A cart whose program is a topic's example. Its files are in memory.
pub fn example_cart(topic: &'static Topic) -> Cart {
    let Some(lender) = lending_cart(topic) else { return Cart::from_text(&topic.example) };
    let files = bundled::files(lender).chain([(EXAMPLE_PATH, topic.example.as_bytes())]);
    Cart::open_file(lender, Rc::new(MemoryFolder::from_iter(files)), EXAMPLE_PATH)
        .expect("the example is in the folder")
}
