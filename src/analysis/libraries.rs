//! Joins the routines and variables of the bundled libraries to their entries in the reference.

use super::symbols::{Symbol, SymbolKind};
use crate::basic::{SourceFile, forms};
use crate::cart::bundled;
use crate::reference;

/// Whether a file is a bundled library. The reference may be wrong about a cart's changed copy of one.
pub(super) fn is_bundled(file: &SourceFile) -> bool {
    bundled::library(&file.name).is_some_and(|(_, bytes)| {
        String::from_utf8_lossy(bytes).lines().eq(String::from_utf16_lossy(&file.text).lines())
    })
}

/// Gives a library's symbol the forms and the help that the reference has for it, if any.
pub(super) fn explain(name: &str, symbol: &mut Symbol) {
    let mut topics = reference::topics().iter().filter(|topic| topic.library().is_some());
    let Some(topic) = topics.find(|topic| topic.names.iter().any(|own| own == name)) else {
        return;
    };
    symbol.forms = match symbol.kind {
        SymbolKind::Def => {
            topic.forms.iter().filter(|form| forms::name(form) == name).cloned().collect()
        }
        SymbolKind::Global => vec![name.to_owned()],
        _ => return,
    };
    symbol.help = topic.summary.clone();
    symbol.topic = Some(topic);
}
