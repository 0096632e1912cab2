//! Maps that cannot be shown say why, and what to change.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{output, tiled_files};

#[track_caller]
fn assert_refused(map: &str, old: &str, new: &str, cause: &str) {
    let mut files = tiled_files();
    let path = format!("maps/{map}");
    let text = String::from_utf8(files[&path].clone()).unwrap();
    assert!(text.contains(old), "{old} is not in {text}");
    files.insert(path.clone(), text.replacen(old, new, 1).into());
    files.insert("secret.txt".into(), b"<tileset/>".into());
    let output = output(&files, &format!("MAP_LOAD \"{path}\""));
    assert!(output.starts_with("error 35") && output.contains(&path), "{output}");
    assert!(output.contains(cause), "{output}");
}

#[test]
fn what_bg_cannot_show_is_refused_with_advice() {
    assert_refused("csv.tmx", "orthogonal", "isometric", "isometric, but BG layers are square");
    assert_refused("csv.tmj", "orthogonal", "hexagonal", "make it orthogonal");
    assert_refused("csv.tmx", "tilewidth=\"16\"", "tilewidth=\"24\"", "tiles are 24x16 pixels");
    assert_refused("csv.tmx", "\"16\" tilecount", "\"8\" tilecount", "but the map's are 16x16");
    assert_refused("csv.tmx", "0\" width=\"6\"", "0\" width=\"4096\"", "4096x4 tiles");
    assert_refused(
        "several.tmx",
        "</map>",
        "<group><layer/></group></map>",
        "more than 4 tile layers",
    );
    let picture = "<imagelayer name=\"sky\"><image source=\"a.png\"/></imagelayer></map>";
    assert_refused("csv.tmx", "</map>", picture, "\"sky\" is an image layer");
    assert_refused("infinite.tmx", "<chunk x=\"0\"", "<chunk x=\"9000\"", "a BG layer holds");
}

#[test]
fn more_tiles_than_a_page_holds_are_refused() {
    let cells = Vec::from_iter((1..=300).map(|gid| gid.to_string())).join(",");
    let layer =
        format!("<layer width=\"300\" height=\"1\"><data encoding=\"csv\">{cells}</data></layer>");
    let map = format!(
        "<map version=\"1\" orientation=\"orthogonal\" width=\"300\" height=\"1\" tilewidth=\"32\" \
         tileheight=\"32\"><tileset firstgid=\"1\" source=\"wide.tsx\"/>{layer}</map><!--"
    );
    assert_refused(
        "wide.tmx",
        "<map ",
        &map,
        "uses 300 different tiles, but a graphic page holds 255",
    );
}

#[test]
fn a_map_reads_only_tilesets_and_pictures_of_its_own_cart() {
    for (source, cause) in [
        ("gone.tsx", "there is no file maps/gone.tsx"),
        ("../../large.tsx", "outside the cart's folder"),
        ("/maps/large.tsx", "outside the cart's folder"),
        ("C:\\maps\\large.tsx", "outside the cart's folder"),
        ("../secret.txt", "secret.txt cannot be part of a map"),
        ("../art/plain.png", "art/plain.png: "),
    ] {
        assert_refused("large.tmx", "large.tsx", source, cause);
    }
    assert_refused("csv.tmx", "../art/plain.png", "gone.png", "there is no file maps/gone.png");
}

#[test]
fn damage_is_named() {
    assert_refused("csv.tmx", "</map>", "", "the file ends too soon");
    assert_refused("csv.tmj", "\"layers\"", "layers", "the JSON is damaged");
    assert_refused("csv.tmx", "\n</data>", ",1</data>", "more cells than the 24");
    assert_refused(
        "csv.tmx",
        "height=\"4\">",
        "height=\"5\">",
        "has 24 cells, but its size says 30",
    );
    assert_refused("zlib.tmx", "\"zlib\"", "\"gzip\"", "the layer \"layer 0\" is damaged");
    assert_refused("csv.tmx", "firstgid=\"1\"", "firstgid=\"x\"", "firstgid \"x\"");
    assert_refused("csv.tmx", "columns=", "margin=\"30\" columns=", "its picture has no tile");
    assert_refused(
        "csv.tmj",
        "\"tilecount",
        "\"tileproperties\":{},\"tilecount",
        "Tiled 1.1 or older",
    );
    assert_refused("csv.tmx", "</map>", &"<group>".repeat(100_000), "nested at most");
}

#[test]
fn a_layer_is_inflated_no_further_than_its_size() {
    let mut zlib = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    zlib.write_all(&[0; 1 << 20]).unwrap();
    let mut packed = zlib.finish().unwrap();
    // Inflating all of it would find this damage instead.
    packed.truncate(packed.len() - 16);
    let data = format!(
        "<data encoding=\"base64\" compression=\"zlib\">{}</data>",
        BASE64_STANDARD.encode(packed)
    );
    assert_refused("csv.tmx", "<data ", &format!("{data}<data "), "more cells than the 24");
}
