//! Renames a DEF, a label or a variable, unless that could change what the program does.

use std::rc::Rc;

use anyhow::{Result, bail, ensure};

use super::computed::{self, ComputedNames, Lookup, NameKind};
use super::names::{Binding, Names, Occurrence};
use super::span::{Edit, Span, token_range, upper};
use super::walk;
use crate::basic::lexer::{TokenKind, tokens};
use crate::basic::{Source, parse_with_recovery, units};
use crate::builtins;

impl Names {
    /// The edits that give something a new name. A label's may lack its `@`.
    pub fn rename(&self, binding: Binding, new_name: &str) -> Result<Vec<Edit>> {
        let old_name = self.name(binding);
        let new_name = checked_name(binding.name_kind(), &old_name, new_name.trim())?;
        let renamed: Vec<&Occurrence> =
            self.occurrences.iter().filter(|it| it.binding == binding).collect();
        if !new_name.eq_ignore_ascii_case(&old_name) {
            self.check_not_computed(binding, renamed.len() > 1)?;
            self.check_meanings_stay(&renamed, &new_name)?;
        }
        Ok(renamed.iter().map(|it| Edit::new(self.source(), it.range.clone(), &new_name)).collect())
    }

    /// Whether the programs in other slots can call it.
    pub fn is_common(&self, binding: Binding) -> bool {
        matches!(binding, Binding::Def(index) if self.program.routines[index].header.is_common)
    }

    /// The first place at which the program calls a name that it has no DEF for.
    pub fn outside_call(&self, name: &str) -> Option<Span> {
        if self.program.routine_by_name.contains_key(name) {
            return None;
        }
        let calls = walk::calls(&self.program);
        let direct = calls.iter().find(|call| call.name() == name).map(|call| call.at);
        let by_string = || {
            let lookups = computed::lookups(&self.program, &calls);
            let is_named = |it: &&Lookup| walk::literal(it.name).as_deref() == Some(name);
            lookups.iter().find(is_named).map(|it| it.name.at as usize)
        };
        let computed = || ComputedNames::of(self, &calls).spells(NameKind::Def, name);
        let offset = direct.or_else(by_string).or_else(computed)?;
        Some(Span::of(self.source(), token_range(self.source(), offset)))
    }

    fn check_not_computed(&self, binding: Binding, is_used: bool) -> Result<()> {
        let name = self.name(binding);
        let computed = ComputedNames::of(self, &walk::calls(&self.program));
        let Some(offset) = computed.may_compute(binding.name_kind(), &name, is_used) else {
            return Ok(());
        };
        let range = token_range(self.source(), offset);
        let string = upper(self.source(), range.clone());
        let Span { file, start, .. } = Span::of(self.source(), range);
        bail!(
            "the program may compute the name {name} as it runs, from {string} at {file}:{}. \
             Rename it by hand, together with the strings that make it",
            start.line + 1
        )
    }

    /// Parses the renamed text, in which each name must mean what it meant before.
    fn check_meanings_stay(&self, renamed: &[&Occurrence], new_name: &str) -> Result<()> {
        let old_text = self.source().text();
        let mut text = Vec::new();
        let mut copied = 0;
        for Occurrence { range, .. } in renamed {
            text.extend(&old_text[copied..range.start]);
            text.extend(new_name.encode_utf16());
            copied = range.end;
        }
        text.extend(&old_text[copied..]);
        let source = Rc::new(Source::plain("", &text));
        let after = Names::new(&parse_with_recovery(&source, &builtins::table().catalog));
        let meanings =
            |names: &Names| Vec::from_iter(names.occurrences.iter().map(|it| it.binding));
        ensure!(
            after.error_count <= self.error_count && meanings(&after) == meanings(self),
            "{new_name} already has a meaning here, and the two would be mixed up"
        );
        Ok(())
    }
}

fn checked_name(kind: NameKind, old_name: &str, new_name: &str) -> Result<String> {
    let (name, wanted) = match kind {
        NameKind::Label => (format!("@{}", new_name.trim_start_matches('@')), TokenKind::Label),
        _ => (new_name.to_owned(), TokenKind::Name),
    };
    let text = units(&name);
    let whole = tokens(&text).next().filter(|token| token.end - token.start == text.len());
    match whole.map(|token| token.kind) {
        Some(kind) if kind == wanted => {}
        Some(TokenKind::Keyword(_)) => bail!("{name} is a reserved word"),
        _ => {
            bail!("`{name:.40}` is not a name: use letters, digits and _, and start with a letter")
        }
    }
    let suffix = |name: &str| name.chars().last().filter(|last| "$%#".contains(*last));
    ensure!(
        kind != NameKind::Variable || suffix(&name) == suffix(old_name),
        "{name} would have another type than {old_name}: keep the same `$`, `%` or `#`, or none"
    );
    Ok(name)
}
