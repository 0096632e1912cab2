//! Completion, hover and signature help.

use anyhow::Result;
use lsp_types::{
    CompletionItem, CompletionItemKind, CompletionList, CompletionParams, CompletionResponse,
    Documentation, Hover, HoverContents, HoverParams, MarkedString, MarkupContent, MarkupKind,
    ParameterInformation, ParameterLabel, Position, Range, SignatureHelp, SignatureHelpParams,
    SignatureInformation, TextEdit,
};

use super::convert::{self, LineRanges};
use super::workspace::{OpenFile, Workspace};
use crate::analysis::{
    Binding, Symbol, SymbolIndex, SymbolKind, TokenClass, highlight, parameters_of,
    word_being_typed,
};
use crate::basic::lexer::KEYWORDS;
use crate::help;
use crate::reference::Topic;

pub fn completion(
    workspace: &mut Workspace,
    params: CompletionParams,
) -> Result<Option<CompletionResponse>> {
    let position = params.text_document_position.position;
    let file = workspace.file(&params.text_document_position.text_document.uri)?;
    let (line, cursor) = file.line_at(position);
    let Some(typed) = word_being_typed(&line[..cursor]) else { return Ok(None) };
    let range = LineRanges::new(position.line, line).of(cursor - typed.len()..cursor);

    // The editor narrows the list as more is typed. Labels and constants wait for their signs.
    let initial = typed.chars().next().map(|it| it.to_ascii_uppercase());
    let fits =
        |name: &str| initial.map_or(!name.starts_with(['@', '#']), |it| name.starts_with(it));
    let names = &file.program.names;
    let point = convert::point(position);
    // The half-typed word has itself become a variable.
    let itself = names.at(&file.name, point).filter(|(_, it)| names.references(*it).len() == 1);
    let itself = itself.map(|(_, binding)| names.name(binding));

    let mut items = Vec::new();
    for (name, symbol) in
        file.program.analysis.symbols.visible_in(names.scope_at(&file.name, point))
    {
        let is_itself = symbol.kind != SymbolKind::Builtin && itself.as_deref() == Some(name);
        if fits(name) && !is_itself {
            items.push(CompletionItem {
                label: name.into(),
                kind: Some(item_kind(name, symbol)),
                detail: Some(symbol.forms.first().cloned().unwrap_or_else(|| role(symbol))),
                documentation: documentation(symbol),
                text_edit: Some(TextEdit::new(range, name.into()).into()),
                ..Default::default()
            });
        }
    }
    Ok(Some(CompletionList { is_incomplete: initial.is_none(), items }.into()))
}

fn item_kind(name: &str, symbol: &Symbol) -> CompletionItemKind {
    match symbol.kind {
        SymbolKind::Builtin if name.starts_with('#') => CompletionItemKind::CONSTANT,
        SymbolKind::Builtin if KEYWORDS.contains(&name) => CompletionItemKind::KEYWORD,
        SymbolKind::Builtin | SymbolKind::Def => CompletionItemKind::FUNCTION,
        SymbolKind::Label => CompletionItemKind::REFERENCE,
        SymbolKind::Global | SymbolKind::Parameter | SymbolKind::Local => {
            CompletionItemKind::VARIABLE
        }
    }
}

fn documentation(symbol: &Symbol) -> Option<Documentation> {
    match symbol.topic {
        Some(topic) => Some(markdown(&topic.summary)),
        None => (!symbol.help.is_empty()).then(|| Documentation::String(symbol.help.clone())),
    }
}

fn markdown(text: &str) -> Documentation {
    Documentation::MarkupContent(MarkupContent { kind: MarkupKind::Markdown, value: text.into() })
}

/// What a variable is.
fn role(symbol: &Symbol) -> String {
    match (symbol.kind, &symbol.scope) {
        (SymbolKind::Parameter, Some(def)) => format!("A parameter of {def}"),
        (_, Some(def)) => format!("A local variable of {def}"),
        (_, None) => "A global variable".into(),
    }
}

pub fn hover(workspace: &mut Workspace, params: HoverParams) -> Result<Option<Hover>> {
    let position = params.text_document_position_params.position;
    let file = workspace.file(&params.text_document_position_params.text_document.uri)?;
    // An operator comes first, since the cursor on it may also be just after a name.
    if let Some(hover) = operator_at(&file, position) {
        return Ok(Some(hover));
    }
    if let Some((span, binding)) = file.program.names.at(&file.name, convert::point(position)) {
        let name = file.program.names.name(binding);
        return Ok(symbol_of(&file, binding).map(|it| explain(&name, it, convert::range(&span))));
    }
    let (line, cursor) = file.line_at(position);
    let mut touched =
        highlight(line).into_iter().filter(|(it, _)| (it.start..=it.end).contains(&cursor));
    Ok(touched.find_map(|(bytes, _)| {
        let name = &line[bytes.clone()];
        let range = LineRanges::new(position.line, line).of(bytes);
        Some(explain(name, SymbolIndex::builtin(name)?, range))
    }))
}

/// The entry of the operator under the cursor, if that is one written in signs, such as `&&`.
fn operator_at(file: &OpenFile, position: Position) -> Option<Hover> {
    let (line, cursor) = file.line_at(position);
    let (bytes, _) = highlight(line)
        .into_iter()
        .find(|(bytes, class)| *class == TokenClass::Punctuation && bytes.contains(&cursor))?;
    let topic = help::named(&line[bytes.clone()]).pop()?;
    let parts = [vec![basic_code(&topic.forms.join("\n"))], entry(topic)].concat();
    let range = LineRanges::new(position.line, line).of(bytes);
    Some(Hover { contents: HoverContents::Array(parts), range: Some(range) })
}

fn symbol_of(file: &OpenFile, binding: Binding) -> Option<&Symbol> {
    let names = &file.program.names;
    let namesakes = file.program.analysis.symbols.declarations(&names.name(binding));
    namesakes
        .iter()
        .find(|it| it.kind == names.kind(binding) && it.scope.as_deref() == names.scope(binding))
}

fn explain(name: &str, symbol: &Symbol, range: Range) -> Hover {
    let (code, help) = match &symbol.forms[..] {
        [] => (name.to_owned(), role(symbol)),
        forms => (forms.join("\n"), symbol.help.clone()),
    };
    let mut parts = vec![basic_code(&code)];
    if let Some(topic) = symbol.topic {
        parts.extend(entry(topic));
    } else if !help.is_empty() {
        parts.push(MarkedString::from_markdown(escape_markdown(&help)));
    }
    Hover { contents: HoverContents::Array(parts), range: Some(range) }
}

/// All of an entry of the reference but its forms.
fn entry(topic: &Topic) -> Vec<MarkedString> {
    let mut explanation = format!("{}\n", topic.summary);
    for parameter in &topic.parameters {
        explanation += &format!("\n- {parameter}");
    }
    for key in topic.notation() {
        explanation += &format!("\n\n{key}");
    }
    let mut parts = vec![MarkedString::from_markdown(explanation)];
    parts.push(basic_code(&topic.example));
    if let Some(output) = &topic.output {
        let printed = format!("{}\n\n```text\n{}\n```", output.caption, output.text);
        parts.push(MarkedString::from_markdown(printed));
    }
    parts.extend(topic.notes.iter().cloned().map(MarkedString::from_markdown));
    parts
}

fn basic_code(code: &str) -> MarkedString {
    MarkedString::from_language_code("smilebasic".into(), code.into())
}

/// A DEF's help is its author's comment, which must not turn into a link or a picture.
fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if "\\`*_[]<>#&~|".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

pub fn signature(
    workspace: &mut Workspace,
    params: SignatureHelpParams,
) -> Result<Option<SignatureHelp>> {
    let file = workspace.file(&params.text_document_position_params.text_document.uri)?;
    let (line, cursor) = file.line_at(params.text_document_position_params.position);
    let Some(call) = file.program.analysis.symbols.open_call(&line[..cursor], &line[cursor..])
    else {
        return Ok(None);
    };
    let forms = &call.symbol.forms;
    // The forms of IF, FOR and the like are no lists of arguments.
    let first_word = forms[0].split([' ', '(']).next().unwrap_or_default();
    if KEYWORDS.contains(&first_word) || first_word.starts_with('[') {
        return Ok(None);
    }
    let marked = call.marked();
    let form = marked.as_ref().map_or(0, |(form, _)| *form);
    let names = parameters_of(&forms[form]);
    // An index past the last parameter marks none.
    let parameter = marked.and_then(|(_, bytes)| names.iter().position(|name| *name == bytes));
    let signatures = forms.iter().map(|form| SignatureInformation {
        label: form.clone(),
        documentation: documentation(call.symbol),
        parameters: Some(parameters(form, call.symbol.topic)),
        active_parameter: None,
    });
    Ok(Some(SignatureHelp {
        signatures: signatures.collect(),
        active_signature: Some(form as u32),
        active_parameter: Some(parameter.unwrap_or(names.len()) as u32),
    }))
}

fn parameters(form: &str, topic: Option<&Topic>) -> Vec<ParameterInformation> {
    let mut ranges = LineRanges::new(0, form);
    let describe = |bytes: std::ops::Range<usize>| {
        let parameter = topic.and_then(|topic| topic.parameter(&form[bytes.clone()]));
        let Range { start, end } = ranges.of(bytes);
        let label = ParameterLabel::LabelOffsets([start.character, end.character]);
        ParameterInformation { label, documentation: parameter.map(|it| markdown(&it.meaning)) }
    };
    parameters_of(form).into_iter().map(describe).collect()
}
