//! An XML document as a tree.

use std::borrow::Cow;
use std::str::FromStr;

use anyhow::{Context, Result, bail, ensure};
use quick_xml::XmlVersion;
use quick_xml::escape::{escape, unescape};
use quick_xml::events::{BytesStart, Event};

/// The `tiled` crate goes down into groups and properties by recursion.
pub(super) const DEEPEST: usize = 48;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Element {
    pub name: String,
    /// In the order of the file.
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// Tiled's elements hold text or other elements, and never both.
    pub text: String,
}

impl Element {
    pub fn new(name: &str) -> Element {
        Element { name: name.into(), ..Element::default() }
    }

    pub fn from_xml(xml: &str) -> Result<Element> {
        let mut reader = quick_xml::Reader::from_str(xml);
        read_root(&mut reader).with_context(|| {
            let read = &xml.as_bytes()[..xml.len().min(reader.buffer_position() as usize)];
            format!("the XML is damaged at line {}", memchr::memchr_iter(b'\n', read).count() + 1)
        })
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| &**value)
    }

    /// An attribute that must be there, and be a number.
    pub fn number<T: FromStr>(&self, name: &str) -> Result<T> {
        let value = self.get(name).with_context(|| format!("a <{}> has no {name}", self.name))?;
        let number = value.parse().ok();
        number.with_context(|| format!("a <{}> has the {name} \"{value:.20}\"", self.name))
    }

    pub fn set(&mut self, name: &str, value: impl ToString) {
        match self.attributes.iter_mut().find(|(known, _)| known == name) {
            Some((_, old)) => *old = value.to_string(),
            None => self.attributes.push((name.into(), value.to_string())),
        }
    }

    pub fn remove(&mut self, name: &str) -> Option<String> {
        let index = self.attributes.iter().position(|(known, _)| known == name)?;
        Some(self.attributes.remove(index).1)
    }

    pub fn children_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// A whole document, laid out as Tiled does.
    pub fn to_xml(&self) -> String {
        let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        self.write(&mut xml, 0);
        xml
    }

    fn write(&self, xml: &mut String, depth: usize) {
        let indent = " ".repeat(depth);
        let mut start = BytesStart::new(&self.name);
        start.extend_attributes(self.attributes.iter().map(|(name, value)| (&**name, &**value)));
        xml.extend([&indent, "<", &self.name, start.attributes_raw()]);
        if !self.children.is_empty() {
            xml.push_str(">\n");
            for child in &self.children {
                child.write(xml, depth + 1);
            }
            xml.extend([&indent, "</", &self.name, ">\n"]);
        } else if self.text.is_empty() {
            xml.push_str("/>\n");
        } else {
            xml.extend([">", &escape(&self.text), "</", &self.name, ">\n"]);
        }
    }
}

fn read_root(reader: &mut quick_xml::Reader<&[u8]>) -> Result<Element> {
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    loop {
        let text = match reader.read_event()? {
            Event::Start(start) => {
                ensure!(open.len() < DEEPEST, "elements may be nested at most {DEEPEST} deep");
                open.push(opened(&start)?);
                continue;
            }
            Event::End(_) => {
                let closed = open.pop().context("an element ends that has not begun")?;
                match open.last_mut() {
                    Some(parent) => parent.children.push(closed),
                    None => return Ok(closed),
                }
                continue;
            }
            Event::Text(text) => text.xml10_content(),
            Event::CData(text) => text.xml10_content(),
            Event::GeneralRef(name) => {
                Cow::Owned(unescape(&format!("&{};", name.xml10_content()))?.into_owned())
            }
            Event::Eof => bail!("the file ends too soon"),
            _ => continue,
        };
        if let Some(element) = open.last_mut().filter(|element| element.children.is_empty()) {
            element.text.push_str(&text);
        }
    }
}

fn opened(start: &BytesStart) -> Result<Element> {
    /// Finding an attribute goes through all of them.
    const MOST_ATTRIBUTES: usize = 64;
    let mut element = Element::new(start.local_name().into_inner());
    for attribute in start.attributes() {
        let attribute = attribute?;
        ensure!(element.attributes.len() < MOST_ATTRIBUTES, "an element has too many attributes");
        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
        element.attributes.push((attribute.key.local_name().into_inner().into(), value.into()));
    }
    Ok(element)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_text_survives_in_an_attribute_and_as_content() {
        let text = "a<b>&\"c\" 'd'\n\te é";
        let mut element = Element::new("property");
        element.set("value", text);
        element.text = text.into();
        assert_eq!(Element::from_xml(&element.to_xml()).unwrap(), element);
    }

    #[test]
    fn damage_is_reported_with_its_line() {
        let error = Element::from_xml("<map>\n<layer>\n</map>").unwrap_err();
        assert_eq!(error.to_string(), "the XML is damaged at line 3");
    }
}
