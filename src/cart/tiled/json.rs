//! Tiled's JSON files, as the elements that their XML twins would hold.
//!
//! The two formats give most things the same name, so a JSON value that is no list or object
//! becomes an attribute.

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use super::element::{DEEPEST, Element};

type Object = Map<String, Value>;

/// A map, a tileset or a template.
pub(super) fn to_element(json: &str) -> Result<Element> {
    let value: Value = serde_json::from_str(json).context("the JSON is damaged")?;
    ensure!(depth(&value) <= DEEPEST, "values may be nested at most {DEEPEST} deep");
    let root = value.as_object().context("this is not a file of Tiled's")?;
    let has_old_properties = |json: &Object| {
        json.contains_key("tileproperties") || json.get("properties").is_some_and(Value::is_object)
    };
    ensure!(
        !objects_in(root, "tilesets").chain([root]).any(has_old_properties),
        "its properties are in the form of Tiled 1.1 or older: open it in a newer Tiled, and save it"
    );
    if root.contains_key("layers") {
        Ok(map(root))
    } else if root.contains_key("object") {
        let tileset = root.get("tileset").and_then(Value::as_object).map(tileset);
        let object = root.get("object").and_then(Value::as_object).map(object);
        let children = tileset.into_iter().chain(object).collect();
        Ok(Element { children, ..Element::new("template") })
    } else {
        ensure!(root.contains_key("tilewidth"), "this is not a file of Tiled's");
        Ok(tileset(root))
    }
}

fn depth(value: &Value) -> usize {
    let deepest = match value {
        Value::Array(items) => items.iter().map(depth).max(),
        Value::Object(members) => members.values().map(depth).max(),
        _ => return 0,
    };
    deepest.unwrap_or(0) + 1
}

fn objects_in<'a>(json: &'a Object, key: &str) -> impl Iterator<Item = &'a Object> + use<'a> {
    json.get(key).and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_object)
}

/// An element with the plain values of a JSON object, and its custom properties.
fn element(name: &str, json: &Object) -> Element {
    let mut element = Element::new(name);
    for (key, value) in json.iter().filter(|(key, _)| is_attribute_name(key)) {
        let text = match value {
            Value::Bool(flag) => u8::from(*flag).to_string(),
            Value::Number(number) => number.to_string(),
            Value::String(text) => text.clone(),
            _ => continue,
        };
        element.attributes.push((key.clone(), text));
    }
    let named = objects_in(json, "properties").filter_map(|property| {
        let kind = property.get("type").and_then(Value::as_str);
        Some((property.get("name")?.as_str()?, kind, property.get("value")?))
    });
    element.children.push(properties(named));
    element
}

fn is_attribute_name(key: &str) -> bool {
    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// Each property is a name, a type if the file gives one, and a value.
fn properties<'a>(all: impl Iterator<Item = (&'a str, Option<&'a str>, &'a Value)>) -> Element {
    let children = all.map(|(name, kind, value)| {
        let mut property = property("property", kind, value);
        property.set("name", name);
        property
    });
    Element { children: children.collect(), ..Element::new("properties") }
}

fn property(tag: &str, kind: Option<&str>, value: &Value) -> Element {
    let mut element = Element::new(tag);
    // The members of a class have no type in the file.
    let kind_of_value = match value {
        Value::Bool(_) => "bool",
        Value::Number(_) => "float",
        Value::Object(_) => "class",
        _ => "string",
    };
    element.set("type", kind.unwrap_or(kind_of_value));
    match value {
        Value::Object(members) => {
            let members = members.iter().map(|(name, value)| (&**name, None, value));
            element.children.push(properties(members));
        }
        Value::Array(items) => {
            let item = |item: &Value| property("item", item["type"].as_str(), &item["value"]);
            element.children.extend(items.iter().map(item));
        }
        Value::String(text) => element.set("value", text),
        _ => element.set("value", value),
    }
    element
}

fn map(json: &Object) -> Element {
    let mut map = element("map", json);
    map.remove("type");
    map.children.extend(objects_in(json, "tilesets").map(tileset));
    map.children.extend(objects_in(json, "layers").map(layer));
    map
}

fn tileset(json: &Object) -> Element {
    let mut tileset = element("tileset", json);
    tileset.remove("type");
    move_image_to_child(&mut tileset);
    let offset = json.get("tileoffset").and_then(Value::as_object);
    tileset.children.extend(offset.map(|offset| element("tileoffset", offset)));
    tileset.children.extend(objects_in(json, "tiles").map(tile));
    tileset
}

fn tile(json: &Object) -> Element {
    let mut tile = element("tile", json);
    move_image_to_child(&mut tile);
    let frames: Vec<Element> =
        objects_in(json, "animation").map(|frame| element("frame", frame)).collect();
    if !frames.is_empty() {
        tile.children.push(Element { children: frames, ..Element::new("animation") });
    }
    tile
}

fn move_image_to_child(owner: &mut Element) {
    let Some(source) = owner.remove("image").filter(|source| !source.is_empty()) else { return };
    let mut image = Element::new("image");
    image.set("source", source);
    if let Some(colour) = owner.remove("transparentcolor") {
        image.set("trans", colour);
    }
    owner.children.push(image);
}

fn layer(json: &Object) -> Element {
    let mut layer = element("layer", json);
    match layer.remove("type").as_deref() {
        Some("tilelayer") | None => {
            let data = tile_data(&mut layer, json);
            layer.children.push(data);
        }
        Some("objectgroup") => {
            layer.name = "objectgroup".into();
            layer.children.extend(objects_in(json, "objects").map(object));
        }
        Some("group") => {
            layer.name = "group".into();
            layer.children.extend(objects_in(json, "layers").map(self::layer));
        }
        Some(_) => {
            layer.name = "imagelayer".into();
            move_image_to_child(&mut layer);
        }
    }
    layer
}

fn tile_data(layer: &mut Element, json: &Object) -> Element {
    let mut data = Element::new("data");
    data.set("encoding", layer.remove("encoding").as_deref().unwrap_or("csv"));
    data.set("compression", layer.remove("compression").unwrap_or_default());
    data.text = take_cells(layer, json);
    for json in objects_in(json, "chunks") {
        let mut chunk = element("chunk", json);
        chunk.children.clear();
        chunk.text = take_cells(&mut chunk, json);
        data.children.push(chunk);
    }
    data
}

/// The cells are either base64, which has become an attribute, or a list of numbers.
fn take_cells(owner: &mut Element, json: &Object) -> String {
    owner.remove("data").unwrap_or_else(|| {
        let list = json.get("data").map(Value::to_string).unwrap_or_default();
        list.trim_matches(['[', ']']).to_owned()
    })
}

fn object(json: &Object) -> Element {
    let mut object = element("object", json);
    for shape in ["point", "ellipse", "capsule"] {
        if object.remove(shape).as_deref() == Some("1") {
            object.children.push(Element::new(shape));
        }
    }
    for shape in ["polygon", "polyline"].into_iter().filter(|&shape| json.contains_key(shape)) {
        let coordinate = |point: &Object, axis| point.get(axis).and_then(Value::as_f64);
        let points = objects_in(json, shape).filter_map(|point| {
            Some(format!("{},{}", coordinate(point, "x")?, coordinate(point, "y")?))
        });
        let mut outline = Element::new(shape);
        outline.set("points", Vec::from_iter(points).join(" "));
        object.children.push(outline);
    }
    if let Some(text) = json.get("text").and_then(|text| text["text"].as_str()) {
        object.children.push(Element { text: text.into(), ..Element::new("text") });
    }
    object
}
