//! Listings that were copied from a web page.

use super::Sandbox;

#[test]
fn odd_spaces_are_spaces_and_an_export_has_plain_ones() {
    let program = "\u{a0}'#INCLUDE \"part.prg\"\nFOR\u{a0}I=1\u{3000}TO\u{2003}2\u{200b}\n\u{3000}?LEN(\"\u{3000}\u{a0}\");\nNEXT";
    let sandbox = Sandbox::with(&[("game.prg", program), ("part.prg", "?\u{a0}0;")]);
    assert_eq!(sandbox.json("game.prg")["console"], "022");
    sandbox.egao("export game.prg out/TGAME").says(0, &[]);
    sandbox.egao("import out/TGAME back").says(0, &[]);
    assert_eq!(
        sandbox.read("back/game.prg"),
        "? 0;\nFOR I=1 TO 2 \n ?LEN(\"\u{3000}\u{a0}\");\nNEXT\n"
    );
}

#[test]
fn every_slip_is_reported_at_once_with_its_fix() {
    let program = "10 A=1\n?“A&lt;B 1”:ＦＯＲ I=0 TO 1\nIF A&lt;=2 &amp;&amp; A THEN ?&quot;X&quot; ‘ｎｏ\nNEXT\n?\"“&lt;ｏｋ\"";
    let sandbox = Sandbox::with(&[("game.prg", program)]);
    let fixes = [
        "remove `10`",
        "plain `\"A&lt;B 1\"`",
        "plain `FOR`",
        "plain `<`",
        "plain `&&`",
        "plain `\"X\"`",
        "plain `'ｎｏ`",
    ];
    sandbox.egao("run game.prg --headless").says(1, &fixes);
    sandbox.egao("check game.prg").says(1, &fixes).says(1, &["has 7 errors\n"]);
}

#[test]
fn a_thousand_line_numbers_hide_no_other_slip() {
    let program: String = (1..=1000).map(|line| format!("{line} A=1\n")).collect();
    let sandbox = Sandbox::with(&[("game.prg", &(program + "?“A”"))]);
    for command in ["run game.prg --headless", "check game.prg"] {
        sandbox.egao(command).says(1, &["980 more like it", "has curly quotes"]);
    }
}

#[test]
fn a_curly_closing_quote_and_the_signs_of_arithmetic_are_reported() {
    let sandbox = Sandbox::with(&[("game.prg", "?2×3÷4\n?\"A”")]);
    for command in ["run game.prg --headless", "check game.prg"] {
        sandbox.egao(command).says(1, &["plain `*`", "plain `/`", "plain `\"A\"`"]);
    }
    // A string may be left open, so this one runs.
    sandbox.write("game.prg", "?\"A”:B=1\n?\"”\"\n?\"“C”");
    sandbox.egao("run game.prg --headless").says(0, &[]);
    let checked = sandbox.egao("check game.prg").says(0, &[]);
    assert_eq!((checked.out + &checked.err).matches("has curly quotes").count(), 1);
}
