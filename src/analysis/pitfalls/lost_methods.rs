//! A method for a class that does not exist. `sprite_objects.prg` skips it without a word.

use std::collections::BTreeSet;

use super::{Facts, MOST_OF_A_KIND, Pitfall};
use crate::analysis::computed::NameKind;
use crate::analysis::names::Binding;
use crate::analysis::span::{Fix, token_range};
use crate::spelling;

pub(super) fn find(facts: &Facts) -> Vec<Pitfall> {
    let names = facts.names;
    if !names.program.routine_by_name.contains_key("SP_NEWCLASS") {
        return Vec::new();
    }
    let mut classes = BTreeSet::new();
    let mut methods = BTreeSet::from(["UPDATE".to_owned()]);
    for call in &facts.calls {
        match call.name() {
            "SP_NEWCLASS" => classes.extend(call.string(0)),
            "SP_SEND" | "SP_SENDALL" => methods.extend(call.string(1)),
            "MAP_SPAWN" => methods.extend(["START".to_owned()]),
            _ => {}
        }
    }

    let lost = names.program.routines.iter().enumerate().filter_map(|(index, def)| {
        let name = def.name.as_deref()?;
        let binding = Binding::Def(index);
        let is_uncalled = facts.mentions.get(&binding) == Some(&1) && !def.header.is_common;
        if !is_uncalled || def.header.parameters == 0 {
            return None;
        }
        let mut splits = name.match_indices('_').map(|(at, _)| (&name[..at], &name[at + 1..]));
        let (method, rest) = splits.rfind(|(method, _)| methods.contains(*method))?;
        if facts.computed.spells(NameKind::Def, name).is_some() {
            return None;
        }
        let class = rest.strip_suffix("_C").unwrap_or(rest);
        let offset = names.declared_at(binding);
        let mut message =
            format!("nothing calls {name}, since no SP_NEWCLASS makes a class {class}");
        let mut fix = None;
        if let Some(nearest) = spelling::nearest(class, classes.iter().map(String::as_str)).first()
        {
            let mended = format!("{method}_{nearest}{}", &rest[class.len()..]);
            message += &spelling::suggest(&mended);
            fix =
                Some(Fix::replacing(names.source(), token_range(names.source(), offset), &mended));
        }
        Some(Pitfall { offset, title: "Method without a class", message, fix })
    });
    lost.take(MOST_OF_A_KIND).collect()
}
