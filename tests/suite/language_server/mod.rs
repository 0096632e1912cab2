//! The language server, as an editor meets it: `egao lsp` on its standard input and output.

mod bad_input;
mod editor;
mod fixes;
mod names;
mod pitfalls;

use egao::basic::lexer::KEYWORDS;
use serde_json::{Value, json};

use self::editor::Editor;

fn strings<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn problems_follow_the_unsaved_text_into_included_files() {
    let main = "OPTION STRICT\nVAR SCORE=0\n'#INCLUDE \"parts/hud.prg\"\n";
    let mut editor = Editor::with(&[("main.prg", main), ("parts/hud.prg", "?SCORE\n")]);
    editor.open("parts/hud.prg");
    assert_eq!(editor.problems("parts/hud.prg"), [""; 0]);
    editor.set_text("main.prg", &main.replace("SCORE", "POINTS"));
    assert_eq!(editor.problems("parts/hud.prg"), ["0:1-0:6 Undefined variable"]);
    editor.notify("textDocument/didClose", json!({ "textDocument": editor.document("main.prg") }));
    assert_eq!(editor.problems("parts/hud.prg"), [""; 0]);
    let program = editor.request("egao/program", editor.document("parts/hud.prg")).unwrap();
    assert_eq!(program, editor.sandbox.path("main.prg").to_str().unwrap());
    assert_eq!(editor.shut_down(), 0);
}

#[test]
fn a_clash_inside_a_bundled_library_shows_at_its_include() {
    let mut editor = Editor::editing("DEF SP_FREE S\nEND\n'#INCLUDE \"sprite_objects.prg\"");
    assert_eq!(editor.problems("main.prg"), ["2:0-3:0 Duplicate function"]);
}

#[test]
fn completion_offers_what_is_in_scope() {
    let mut editor = Editor::editing(
        "VAR ZEST\n@ZOO\nDEF ZAP ZONE\n ?z\nEND\nDEF ZIP ZERO\nEND\nGOTO @\n?#RE\n?\"z\n'z",
    );
    let mut at = |line, unit| editor.ask("completion", "main.prg", line, unit)["items"].clone();
    assert_eq!(strings(&at(3, 3), "label"), ["ZAP", "ZEST", "ZIP", "ZONE"]);
    assert_eq!(strings(&at(7, 6), "label"), ["@ZOO"]);
    assert!(strings(&at(8, 4), "label").contains(&"#RED"));
    assert_eq!([at(9, 3), at(10, 2)], [Value::Null, Value::Null]);
}

#[test]
fn hover_and_signatures_explain_builtins_and_defs() {
    let mut editor = Editor::editing("'Hops ![x](y)\nDEF HOP X,Y\n?LEFT$(\"a,b\",X)\nEND\nhop 1,");
    let of_def = editor.ask("hover", "main.prg", 4, 1)["contents"].clone();
    assert_eq!(
        of_def,
        json!([{ "language": "smilebasic", "value": "HOP X,Y" }, "Hops !\\[x\\](y)"])
    );
    assert_eq!(editor.ask("hover", "main.prg", 2, 13)["contents"][1], "A parameter of HOP");
    assert_eq!(editor.ask("hover", "main.prg", 2, 1)["contents"][0]["value"], "LEFT$(s$,count)");
    for (line, unit, label) in [(2, 13, [9, 14]), (4, 6, [6, 7])] {
        let help = editor.ask("signatureHelp", "main.prg", line, unit);
        assert_eq!(help["activeParameter"], 1);
        assert_eq!(help["signatures"][0]["parameters"][1]["label"], json!(label));
    }
}

#[test]
fn hover_and_signatures_have_a_builtins_arguments_and_example() {
    let mut editor = Editor::editing("?LEFT$(\"ab\",#UP)");
    let hover = editor.ask("hover", "main.prg", 0, 2)["contents"].clone();
    assert!(hover[1].as_str().unwrap().contains("\n- `count`: How many characters"), "{hover}");
    assert_eq!(hover[2]["value"], "PRINT LEFT$(\"Strawberry\",5)");
    assert_eq!(hover[3], "It prints:\n\n```text\nStraw\n```");
    assert_eq!(editor.ask("hover", "main.prg", 0, 14)["contents"][0]["value"], "#UP = 1");
    let help = editor.ask("signatureHelp", "main.prg", 0, 12);
    assert_eq!(help["signatures"][0]["parameters"][0]["documentation"]["value"], "The string.");
}

#[test]
fn hover_explains_an_operator_even_beside_a_name() {
    let mut editor = Editor::editing("A=1:?A&&A<<2,\"!=\"");
    let mut code_at =
        |unit| editor.ask("hover", "main.prg", 0, unit)["contents"][0]["value"].clone();
    assert_eq!(code_at(5), "A");
    assert_eq!(code_at(6), "a && b\na || b\n!a");
    assert_eq!(code_at(10), "a<<count\na>>count");
    assert_eq!(code_at(14), Value::Null);
}

#[test]
fn a_librarys_routine_is_explained_by_the_reference_unless_the_cart_has_changed_the_library() {
    const PROGRAM: &str = "'#INCLUDE \"sounds.prg\"\nWAV_PLAY 255";
    let mut editor = Editor::editing(PROGRAM);
    let hover = editor.ask("hover", "main.prg", 1, 2)["contents"].clone();
    assert_eq!(hover[0]["value"], "WAV_PLAY wave");
    assert!(hover[2]["value"].as_str().unwrap().contains("WAV_PLAY STAR"), "{hover}");
    let help = editor.ask("signatureHelp", "main.prg", 1, 10);
    let parameter = &help["signatures"][0]["parameters"][0];
    assert_eq!(parameter["documentation"]["value"], "What `WAV_LOAD` gave.");

    let mut editor = Editor::with(&[("lib/sounds.prg", "DEF WAV_PLAY MINE\nEND")]);
    editor.set_text("main.prg", PROGRAM);
    assert_eq!(editor.ask("hover", "main.prg", 1, 2)["contents"][0]["value"], "WAV_PLAY MINE");
}

#[test]
fn the_outline_nests_a_defs_own_names() {
    let mut editor = Editor::editing("VAR A\nDEF F(P)\n @L\n RETURN P+A\nEND\n@M");
    let outline = editor.ask("documentSymbol", "main.prg", 0, 0);
    assert_eq!(strings(&outline, "name"), ["A", "F", "@M"]);
    assert_eq!(strings(&outline[1]["children"], "name"), ["P", "@L"]);
    assert_eq!(editor::range(&outline[1]["range"]), "1:0-4:3");
}

#[test]
fn tokens_and_colours_count_16_bit_units() {
    let mut editor = Editor::editing("?\"😀\":GCLS RGB(255,0,0)\r\nDEF F P:?#BLUE,P:END");
    let tokens = editor.ask("semanticTokens/full", "main.prg", 0, 0)["data"].clone();
    let tokens: Vec<u32> = serde_json::from_value(tokens).unwrap();
    assert_eq!(tokens[..15], [0, 0, 1, 0, 0, 0, 1, 4, 6, 0, 0, 5, 4, 1, 1]);
    assert_eq!(tokens[35..50], [1, 0, 3, 0, 0, 0, 4, 1, 1, 0, 0, 2, 1, 3, 0]);

    let colours = editor.ask("documentColor", "main.prg", 0, 0);
    let ranges = [0, 1].map(|index| editor::range(&colours[index]["range"]));
    assert_eq!(ranges, ["0:11-0:23", "1:9-1:14"]);
    for (index, expected) in ["RGB(255,0,0)", "&HFF0000F8"].into_iter().enumerate() {
        let mut params = colours[index].clone();
        params["textDocument"] = editor.document("main.prg");
        let spellings = editor.request("textDocument/colorPresentation", params).unwrap();
        assert_eq!(spellings[0]["label"], expected);
    }
}

#[test]
fn a_translucent_colour_has_a_swatch_and_a_mask_has_none() {
    let mut editor = Editor::editing("?B AND &HFF000000,&HFF000000 OR B,&HFF00,#A,&H80FF0000");
    let colours = editor.ask("documentColor", "main.prg", 0, 0);
    let ranges = colours.as_array().unwrap().iter().map(|it| editor::range(&it["range"]));
    assert_eq!(Vec::from_iter(ranges), ["0:44-0:54"]);
}

#[test]
fn the_grammar_for_vs_code_has_every_reserved_word() {
    let grammar = include_str!("../../../src/vscode/grammar.json").replace("\\\\b", " ");
    let words: Vec<&str> = grammar.split(|it: char| !it.is_ascii_uppercase()).collect();
    assert_eq!(KEYWORDS.iter().find(|word| !words.contains(word)), None);
}
