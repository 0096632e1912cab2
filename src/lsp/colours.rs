//! The colours of the code, and the swatches beside the colours that it spells out.

use std::collections::BTreeMap;

use anyhow::Result;
use lsp_types::{
    Color, ColorInformation, ColorPresentation, ColorPresentationParams, DocumentColorParams,
    Position, SemanticToken, SemanticTokenModifier, SemanticTokenType, SemanticTokens,
    SemanticTokensFullOptions, SemanticTokensLegend, SemanticTokensOptions, SemanticTokensParams,
    SemanticTokensResult,
};

use super::convert::{self, LineRanges};
use super::workspace::Workspace;
use crate::analysis::{SymbolKind, TokenClass, WrittenColour, highlight};

/// A token's type is sent as its index here.
const TYPES: [&str; 9] = [
    "keyword",
    "function",
    "variable",
    "parameter",
    "label",
    "number",
    "string",
    "comment",
    "macro",
];
/// The bit of the only modifier.
const BUILTIN: u32 = 1;

pub fn token_options() -> SemanticTokensOptions {
    SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: TYPES.map(SemanticTokenType::new).into(),
            token_modifiers: vec![SemanticTokenModifier::DEFAULT_LIBRARY],
        },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    }
}

/// The type and the modifiers of a token. `kind` is what the program has declared it to be.
fn token_type(class: TokenClass, kind: Option<SymbolKind>) -> Option<(u32, u32)> {
    let (name, modifiers) = match (kind, class) {
        (Some(SymbolKind::Def), _) | (_, TokenClass::DefName) => ("function", 0),
        (Some(SymbolKind::Parameter), _) => ("parameter", 0),
        (Some(SymbolKind::Global | SymbolKind::Local), _) | (_, TokenClass::Name) => {
            ("variable", 0)
        }
        (_, TokenClass::Builtin) => ("function", BUILTIN),
        (_, TokenClass::Keyword) => ("keyword", 0),
        (_, TokenClass::Label) => ("label", 0),
        (_, TokenClass::Number) => ("number", 0),
        (_, TokenClass::Text) => ("string", 0),
        (_, TokenClass::Comment) => ("comment", 0),
        (_, TokenClass::Directive) => ("macro", 0),
        (_, TokenClass::Punctuation | TokenClass::Invalid) => return None,
    };
    Some((TYPES.iter().position(|it| *it == name)? as u32, modifiers))
}

pub fn tokens(
    workspace: &mut Workspace,
    params: SemanticTokensParams,
) -> Result<Option<SemanticTokensResult>> {
    let file = workspace.file(&params.text_document.uri)?;
    let kinds = BTreeMap::from_iter(file.program.names.kinds_in(&file.name));
    let mut data = Vec::new();
    let mut previous = Position::default();
    for (number, line) in (0..).zip(file.text.lines()) {
        let mut ranges = LineRanges::new(number, line);
        for (bytes, class) in highlight(line) {
            let range = ranges.of(bytes);
            let kind = kinds.get(&convert::point(range.start)).copied();
            let Some((token_type, token_modifiers_bitset)) = token_type(class, kind) else {
                continue;
            };
            let counted_from = if previous.line == number { previous.character } else { 0 };
            data.push(SemanticToken {
                delta_line: number - previous.line,
                delta_start: range.start.character - counted_from,
                length: range.end.character - range.start.character,
                token_type,
                token_modifiers_bitset,
            });
            previous = range.start;
        }
    }
    Ok(Some(SemanticTokens { result_id: None, data }.into()))
}

pub fn swatches(
    workspace: &mut Workspace,
    params: DocumentColorParams,
) -> Result<Vec<ColorInformation>> {
    let file = workspace.file(&params.text_document.uri)?;
    let mut swatches = Vec::new();
    for (number, line) in (0..).zip(file.text.lines()) {
        let mut ranges = LineRanges::new(number, line);
        for WrittenColour { range, argb } in WrittenColour::all_in(line) {
            let [alpha, red, green, blue] = argb.map(|channel| f32::from(channel) / 255.0);
            let color = Color { red, green, blue, alpha };
            swatches.push(ColorInformation { range: ranges.of(range), color });
        }
    }
    Ok(swatches)
}

pub fn spellings(
    workspace: &mut Workspace,
    params: ColorPresentationParams,
) -> Result<Vec<ColorPresentation>> {
    let file = workspace.file(&params.text_document.uri)?;
    let (line, start) = file.line_at(params.range.start);
    let Color { red, green, blue, alpha } = params.color;
    let argb = [alpha, red, green, blue].map(|channel| (channel * 255.0).round() as u8);
    let spellings = WrittenColour::spellings(argb, &line[start..]);
    Ok(spellings.map(|label| ColorPresentation { label, ..Default::default() }).into())
}
