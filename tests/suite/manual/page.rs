//! Reads the project's Markdown pages.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use walkdir::WalkDir;

pub struct Page {
    /// Its path from the project's folder.
    pub path: PathBuf,
    pub blocks: Vec<Block>,
    /// Where its links and pictures point.
    pub links: Vec<String>,
    /// The anchors that its headings make.
    pub anchors: Vec<String>,
}

/// A fenced block of code.
pub struct Block {
    /// The words on its fence: a language, and then any that readers do not see.
    pub fence: String,
    pub text: String,
    /// The heading that it stands under.
    pub heading: String,
    /// The page and the line, for messages.
    pub place: String,
}

pub fn project_folder() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn project_file(path: &str) -> Result<String> {
    fs::read_to_string(project_folder().join(path)).with_context(|| path.to_owned())
}

pub fn all_pages() -> Vec<Page> {
    let mut paths = ["README.md", "CHANGELOG.md", "carts/README.md"].map(PathBuf::from).to_vec();
    for file in WalkDir::new(project_folder().join("docs")).sort_by_file_name() {
        let path = file.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "md") {
            paths.push(path.strip_prefix(project_folder()).unwrap().to_owned());
        }
    }
    paths.into_iter().map(Page::read).collect()
}

impl Page {
    pub fn read(path: impl Into<PathBuf>) -> Self {
        let mut page = Self { path: path.into(), blocks: vec![], links: vec![], anchors: vec![] };
        let markdown = fs::read_to_string(project_folder().join(&page.path)).unwrap();
        // The text of the heading or block that is being read.
        let mut text = String::new();
        let mut fence = String::new();
        let mut heading = String::new();
        for (event, range) in Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter()
        {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    fence = match kind {
                        CodeBlockKind::Fenced(words) => words.into_string(),
                        CodeBlockKind::Indented => String::new(),
                    };
                }
                Event::Text(part) | Event::Code(part) => text += &part,
                Event::End(TagEnd::Heading(_)) => {
                    page.anchors.push(anchor_of(&text));
                    heading = text.clone();
                }
                Event::End(TagEnd::CodeBlock) => {
                    let line = markdown[..range.start].lines().count() + 1;
                    page.blocks.push(Block {
                        fence: fence.clone(),
                        text: text.clone(),
                        heading: heading.clone(),
                        place: format!("{}:{line}", page.path.display()),
                    });
                }
                _ => {}
            }
        }
        page
    }
}

/// The anchor that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let is_kept = |character: &char| character.is_alphanumeric() || "-_".contains(*character);
    heading.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect()
}
