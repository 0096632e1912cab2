//! The custom properties and the class of an object or a tile.

use crate::cart::tiled::element::Element;

/// Tiled 1.9 wrote `class`, where the versions before and after it write `type`.
pub fn class_attribute(owner: &Element) -> &'static str {
    if owner.get("class").is_some() { "class" } else { "type" }
}

pub fn class_of(owner: &Element) -> &str {
    owner.get(class_attribute(owner)).unwrap_or_default()
}

pub fn all(owner: &Element) -> impl Iterator<Item = &Element> {
    owner.children_named("properties").flat_map(|list| list.children_named("property"))
}

pub fn name_of(property: &Element) -> &str {
    property.get("name").unwrap_or_default()
}

/// A value of several lines is the element's text.
pub fn value_of(property: &Element) -> &str {
    property.get("value").unwrap_or(&property.text)
}

/// Gives a property a value, of the type that the value looks like.
pub fn set(owner: &mut Element, name: &str, value: &str) {
    let mut property = Element::new("property").with("name", name);
    if value == "true" || value == "false" {
        property.set("type", "bool");
    } else if value.parse::<i32>().is_ok() {
        property.set("type", "int");
    } else if value.parse::<f64>().is_ok_and(f64::is_finite) {
        property.set("type", "float");
    }
    property.set("value", value);
    remove(owner, name);
    let list = owner.children.iter().position(|child| child.name == "properties");
    if list.is_none() {
        owner.children.insert(0, Element::new("properties"));
    }
    owner.children[list.unwrap_or(0)].children.push(property);
}

/// As in a program, letter case does not matter.
pub fn remove(owner: &mut Element, name: &str) {
    for list in owner.children.iter_mut().filter(|child| child.name == "properties") {
        list.children.retain(|property| !name_of(property).eq_ignore_ascii_case(name));
    }
    owner.children.retain(|child| child.name != "properties" || !child.children.is_empty());
}
