//! BASIC errors as people read them.

use super::Sandbox;

fn error_of(program: &str) -> String {
    Sandbox::with(&[("game.prg", program)]).egao("run game.prg --headless").says(1, &[]).err
}

/// What the source line has from the caret on. Kanji are two columns wide.
fn marked(error: &str) -> String {
    let lines: Vec<&str> = error.lines().collect();
    let caret = lines.iter().position(|line| line.contains('^')).unwrap();
    let mut columns = lines[caret].find('^').unwrap();
    let is_before = |c: &char| {
        let was_before = columns > 0;
        columns = columns.saturating_sub(if c.is_ascii() { 1 } else { 2 });
        was_before
    };
    lines[caret - 1].chars().skip_while(is_before).collect()
}

#[test]
fn an_error_gives_its_number_name_place_cause_and_callers() {
    assert_eq!(
        error_of("DEF MOVE X\n SPOFS 3,X,0\nEND\nDEF TICK\n MOVE 1\nEND\nTICK\n"),
        "error 4: Illegal function call
 --> game.prg:2:2
  |
2 |  SPOFS 3,X,0
  |  ^^^^^ SPOFS: sprite 3 has not been SPSET
  |
  = in DEF MOVE
  = called from game.prg:5 in DEF TICK: MOVE 1
  = called from game.prg:7: TICK
"
    );
}

#[test]
fn the_caret_is_right_after_kanji_and_tabs() {
    assert_eq!(marked(&error_of("\tA$=\"漢字とかな\":SPOFS 3,0,0")), "SPOFS 3,0,0");
}

#[test]
fn a_very_long_line_is_cut_around_the_caret() {
    let filler = "A$=\"漢\":".repeat(11_500);
    let error = error_of(&format!("{filler}SPOFS 3,0,0:{filler}"));
    assert!(marked(&error).starts_with("SPOFS 3,0,0:"), "{error}");
    assert!(error.contains("game.prg:1:80501") && error.len() < 500, "{error}");
}

#[test]
fn an_error_in_an_included_file_names_that_files_line() {
    let files =
        [("game.prg", "\n\n\n'#INCLUDE \"part.prg\"\nF"), ("part.prg", "DEF F\nPRINT 1/Z\nEND")];
    let ran = Sandbox::with(&files).egao("run game.prg --headless");
    ran.says(1, &["error 7: Divide by zero", "--> part.prg:2", "called from game.prg:5"]);
}

#[test]
fn endless_recursion_gives_a_short_report() {
    for program in ["DEF F\nF\nEND\nF", "DEF F\nG\nEND\nDEF G\nF\nEND\nF"] {
        let error = error_of(program);
        assert!(error.contains("Stack overflow") && error.lines().count() < 25, "{error}");
    }
}
