//! The reference is complete, agrees with the builtins and the libraries, and its examples work.

use std::collections::BTreeSet;

use egao::analysis::{Analysis, SymbolIndex, SymbolKind, parameters_of};
use egao::basic::lexer::KEYWORDS;
use egao::basic::{Entry, units};
use egao::cart::{Cart, bundled};
use egao::chips::input::Input;
use egao::machine::{Machine, Setup, Status};
use egao::reference::{PAGES, Topic, topics};
use egao::replay::picture;
use egao::{builtins, help};

use crate::programs::run;

/// An example that does not end is watched for this long.
const MOST_FRAMES: u64 = 600;
const TYPING_FRAME: u64 = 5;
const OPERATORS: [&str; 16] =
    ["=", "+", "-", "*", "/", "==", "!=", "<", "<=", ">", ">=", "&&", "||", "!", "<<", ">>"];

fn topic_of(name: &str) -> &'static Topic {
    let found = Vec::from_iter(topics().iter().filter(|it| it.names.iter().any(|own| own == name)));
    assert_eq!(found.len(), 1, "{name} needs one entry under docs/reference/");
    found[0]
}

/// The words of a topic's forms that are not in upper case.
fn placeholders(topic: &Topic) -> BTreeSet<&str> {
    let is_in_word = |it: char| it.is_alphanumeric() || "_$@.".contains(it);
    let words = topic.forms.iter().flat_map(|form| form.split(move |it| !is_in_word(it)));
    words.filter(|word| word.contains(char::is_lowercase)).collect()
}

#[test]
fn every_builtin_has_an_entry_with_its_declared_forms() {
    for entry @ Entry { name, .. } in builtins::table().catalog.entries() {
        assert_eq!(topic_of(name).forms, Vec::from_iter(entry.forms()));
    }
}

/// A form with and without each of its parts in square brackets, which must not be nested.
fn spellings_of(form: &str) -> Vec<String> {
    let Some((before, rest)) = form.split_once('[') else { return vec![form.to_owned()] };
    let (optional, after) = rest.split_once(']').unwrap();
    let forms = [format!("{before}{optional}{after}"), format!("{before}{after}")];
    forms.iter().flat_map(|form| spellings_of(form)).collect()
}

#[test]
fn the_forms_of_conditions_and_loops_compile() {
    let forms = ["IF", "FOR", "WHILE", "REPEAT"].into_iter().flat_map(|name| &topic_of(name).forms);
    for spelling in forms.flat_map(|form| spellings_of(form)) {
        // A form's placeholders serve as the names of variables.
        let statement = spelling.replace("...", "A=1");
        let program = format!("@label\nVAR test=0,first=1,last=2,step=1\n{statement}");
        let problems = Analysis::of(&Cart::from_text(&program)).problems;
        assert!(problems.is_empty(), "{statement}: {}", problems[0].message);
    }
}

#[test]
fn every_reserved_word_has_an_entry() {
    for word in KEYWORDS {
        topic_of(word);
    }
}

#[test]
fn a_search_for_an_operator_finds_its_entry_first() {
    for operator in OPERATORS {
        assert_eq!(help::search(operator)[0], topic_of(operator));
    }
}

#[test]
fn another_languages_operator_leads_to_the_right_one() {
    for (spellings, name) in [
        ("<> ~= !== ===", "!="),
        ("% //", "MOD"),
        ("^ **", "POW"),
        ("& |", "AND"),
        ("~", "NOT"),
        ("..", "+"),
        ("+= ++", "INC"),
        ("-= --", "DEC"),
        ("*= /=", "="),
        ("?", "PRINT"),
    ] {
        for spelling in spellings.split(' ') {
            assert_eq!(help::search(spelling)[0].title, topic_of(name).title, "for {spelling}");
        }
    }
}

#[test]
fn an_entry_explains_its_notation_and_its_pages_terms() {
    let text_of = |name| {
        let lines = help::lay_out(topic_of(name), usize::MAX).into_iter();
        Vec::from_iter(lines.map(|line| line.text)).join("\n")
    };
    assert!(text_of("SPCOL").contains("An argument marked `?` may be empty"));
    assert!(text_of("GCLS").contains("What is in `[ ]` may be left off"));
    assert!(topic_of("PART_X#").notation().is_empty());
    assert!(
        text_of("BGMSET").contains("MML, a text notation that Sound (docs/sound.md) describes")
    );
}

#[test]
fn every_constant_has_an_entry_with_its_value() {
    for (name, value) in builtins::table().catalog.constants() {
        let forms = &topic_of(&format!("#{name}")).forms;
        let right = [format!("#{name} = {value}"), format!("#{name} = &H{value:08X}")];
        assert!(right.iter().any(|form| forms.contains(form)), "{forms:?} lacks {}", right[0]);
    }
}

#[test]
fn no_entry_is_for_a_name_that_does_not_exist() {
    let catalog = &builtins::table().catalog;
    let unreserved_words = ["TO", "STEP", "OPTION", "STRICT", "DEFINT", "INCLUDE"];
    let builtin_topics = topics().iter().filter(|topic| topic.library().is_none());
    for name in builtin_topics.flat_map(|topic| &topic.names).map(String::as_str) {
        let exists = match name.strip_prefix('#') {
            Some(constant) => catalog.constant(constant).is_some(),
            None => catalog.entry(name).is_some() || KEYWORDS.contains(&name),
        };
        assert!(exists || unreserved_words.contains(&name) || OPERATORS.contains(&name), "{name}");
    }
}

/// A form without the names of its arguments, such as `MAP_BOX  OUT ,,,`.
fn shape_of(form: &str) -> String {
    let mut shape = form.to_owned();
    for name in parameters_of(form).into_iter().rev() {
        shape.replace_range(name, "");
    }
    shape.replace(['%', '#'], "")
}

#[test]
fn a_librarys_entries_are_its_public_routines_and_variables() {
    for (path, text) in bundled::libraries() {
        // A comment at its end makes this a changed copy, whose DEFs keep their own forms.
        let mut symbols = SymbolIndex::default();
        symbols.add_file(path, &(String::from_utf8_lossy(text) + "'changed"));
        for (name, symbol) in symbols.visible_in(None) {
            let is_declared = symbol.kind == SymbolKind::Def
                || symbol.kind == SymbolKind::Global && declares(text, name);
            if is_declared && !name.starts_with("__") {
                let topic = topic_of(name);
                assert_eq!(topic.library(), path.strip_prefix("lib/"), "{name}");
                let shapes = Vec::from_iter(topic.forms.iter().map(|form| shape_of(form)));
                assert!(symbol.forms.iter().all(|form| shapes.contains(&shape_of(form))), "{name}");
            }
        }
    }
}

/// Whether a library has a name in a VAR or a DIM, and does not just use another library's.
fn declares(library: &[u8], name: &str) -> bool {
    let is_declaration = |line: &&str| line.starts_with("VAR ") || line.starts_with("DIM ");
    String::from_utf8_lossy(library).lines().filter(is_declaration).any(|line| line.contains(name))
}

#[test]
fn every_parameter_is_explained() {
    for topic in topics() {
        let explained = topic.parameters.iter().filter(|it| !it.meaning.is_empty());
        let names = BTreeSet::from_iter(explained.flat_map(|it| &it.names).map(String::as_str));
        assert_eq!(names, placeholders(topic), "in {}", topic.title);
    }
}

#[test]
fn every_topic_has_a_summary() {
    let lacking = topics().iter().filter(|topic| !topic.summary.ends_with('.'));
    assert_eq!(Vec::from_iter(lacking.map(|topic| &topic.title)), Vec::<&String>::new());
}

#[test]
fn every_page_is_compiled_in_and_indexed() {
    let docs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("docs");
    let index = std::fs::read_to_string(docs.join("reference.md")).unwrap();
    for file in std::fs::read_dir(docs.join("reference")).unwrap().map(Result::unwrap) {
        let name = file.file_name().into_string().unwrap();
        assert!(PAGES.contains(&&*std::fs::read_to_string(file.path()).unwrap()), "{name}");
        assert!(index.contains(&format!("(reference/{name})")), "{name}");
    }
}

/// What an entry's caption says to type, with Enter after it.
fn typing_for(topic: &Topic) -> Option<String> {
    let rest = topic.output.as_ref()?.caption.strip_prefix("If you type `")?;
    Some(format!("{}\r", rest.split_once('`')?.0))
}

fn check_example(topic: &'static Topic) {
    let title = &topic.title;
    let is_used = |name: &String| topic.example.contains(name);
    assert!(topic.names.iter().any(is_used), "the example of {title} does not use it");
    let cart = help::example_cart(topic);
    let problems = Analysis::of(&cart).problems;
    assert!(problems.is_empty(), "{title}: {}", problems[0].message);

    let mut machine = Machine::new(&cart, &Setup::default());
    let mut printed = String::new();
    while machine.is_running() && machine.frame() < MOST_FRAMES {
        let typed = typing_for(topic).filter(|_| machine.frame() == TYPING_FRAME);
        machine.step(&Input { typed: units(&typed.unwrap_or_default()), ..Input::default() });
        printed += &machine.hardware.printed();
    }
    if let Status::Failed(error) = machine.status() {
        panic!("{title}: {error}");
    }
    let expected = topic.output.as_ref().map_or("", |output| &output.text);
    assert_eq!(printed.trim_end_matches('\n'), expected, "in {title}");

    let is_heard = || machine.hardware.sound.digest() != run("").hardware.sound.digest();
    let is_seen = || picture::of(&machine).pixels.iter().any(|&pixel| pixel != 0);
    assert!(!printed.is_empty() || is_heard() || is_seen(), "the example of {title} shows nothing");
}

#[test]
fn every_example_runs_and_prints_what_its_entry_says() {
    topics().iter().for_each(check_example);
}

#[test]
fn a_search_puts_the_likeliest_topic_first() {
    for (query, title) in [
        ("spofs", "SPOFS"),
        ("mid", "MID$"),
        ("on", "ON"),
        ("wend", "WHILE, WEND"),
        ("#sprevh", "Sprite attributes"),
        ("sprite rotate", "SPROT"),
        ("rotating a sprite", "SPROT"),
        ("how do I move a sprite?", "SPOFS"),
        ("sprite color", "SPCOLOR"),
        ("random number", "RND"),
        ("square root", "SQR"),
        ("play music", "BGMPLAY"),
        ("sound", "BEEP"),
        ("mouse", "TOUCH"),
        ("scroll layer", "BGOFS"),
        ("play wav", "WAV_PLAY"),
        ("sp_newc", "SP_NEWCLASS"),
    ] {
        assert_eq!(help::search(query)[0].title, title, "for {query}");
    }
    assert_eq!(help::search("random number")[1].title, "RNDF");
    assert!(help::search("sprite zebra").is_empty());
    assert_eq!(help::search("").len(), topics().len());
}
