//! The reference: what every statement, builtin, constant and library routine does.
//!
//! The pages under `docs/reference/` are the only copy of this text. They are compiled in, and read
//! when a topic is first asked for.

mod page;

use std::sync::LazyLock;

macro_rules! pages {
    ($($name:literal),*) => {
        &[$(include_str!(concat!("../../docs/reference/", $name, ".md"))),*]
    };
}

/// The Markdown of each page. An exported game has no help, so its wasm leaves them out.
#[rustfmt::skip]
pub const PAGES: &[&str] = if cfg!(player_only) {
    &[]
} else {
    pages![
        "statements", "operators", "maths", "strings", "arrays", "console", "graphics", "screens",
        "sprites", "bg", "input", "time", "sound", "files", "system", "signals", "devices",
        "constants", "library-maps", "library-sounds", "library-objects", "library-animation",
        "library-cards", "library-scenes"
    ]
};

/// One entry of the reference. Its prose is plain text, apart from code between backticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Topic {
    /// The title of its page.
    pub family: String,
    /// The first paragraph of its page, which defines the terms that the page's topics share.
    pub introduction: String,
    pub title: String,
    /// The words or operators that it explains, in upper case. A constant has its `#`.
    pub names: Vec<String>,
    pub summary: String,
    /// The ways to write it, such as `LEFT$(s$,count)`, or each constant with its value.
    pub forms: Vec<String>,
    pub parameters: Vec<Parameter>,
    /// A whole program.
    pub example: String,
    /// What the example prints, if it prints anything.
    pub output: Option<Output>,
    pub notes: Vec<String>,
}

/// One or more arguments that share an explanation, such as `x` and `y`.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub names: Vec<String>,
    pub meaning: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// The sentence that introduces it, such as "It prints:".
    pub caption: String,
    pub text: String,
}

/// Every topic, in the order of the pages.
pub fn topics() -> &'static [Topic] {
    static TOPICS: LazyLock<Vec<Topic>> =
        LazyLock::new(|| PAGES.iter().flat_map(|text| page::read(text)).collect());
    &TOPICS
}

impl Topic {
    /// The file of the bundled library that it belongs to, such as `maps.prg`. A builtin has none.
    pub fn library(&self) -> Option<&str> {
        self.family.strip_prefix("The library ")
    }

    /// A sentence for each mark in its forms that is not to be typed.
    pub fn notation(&self) -> Vec<&'static str> {
        // Other brackets, as in `PART_X#[part]`, hold a subscript and are typed.
        const KEY: [(&[&str], &str); 2] = [
            (&[" [", "([", "[,", ",["], "What is in `[ ]` may be left off."),
            (&["?"], "An argument marked `?` may be empty, with its comma kept."),
        ];
        let is_used = |mark: &&str| self.forms.iter().any(|form| form.contains(mark));
        KEY.iter().filter(|(marks, _)| marks.iter().any(is_used)).map(|(_, key)| *key).collect()
    }

    /// The explanation of an argument, by its name in the forms.
    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.parameters.iter().find(|parameter| parameter.names.iter().any(|own| own == name))
    }
}

/// The names between backticks, and then the meaning, as a page has them.
impl std::fmt::Display for Parameter {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "`{}`: {}", self.names.join("`, `"), self.meaning)
    }
}
