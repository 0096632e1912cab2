//! Edits that are not applied, and leave the old game running.

use egao::live::{Clash, Part, Refusal};

use super::{Game, IDLE};

const GAME: &str = "SPEED=2\nWHILE 1\n X=X+SPEED\n VSYNC\nWEND";

#[track_caller]
fn refusal(text: &str, old: &str, new: &str) -> Refusal {
    let mut game = Game::new(text);
    let refusal = game.refusal(old, new);
    assert!(game.timeline.log().events().is_empty());
    refusal
}

#[test]
fn text_that_does_not_compile() {
    assert!(matches!(refusal(GAME, "X+SPEED", "X+("), Refusal::DoesNotCompile(_)));
}

#[test]
fn set_up_that_now_fails_ends_waits_or_never_ends() {
    let with = |line: &str| refusal(GAME, "SPEED=2", &format!("SPEED=4\n{line}"));
    assert!(matches!(with("BAD=1/0"), Refusal::SetUpFails(error) if error.location.line() == 2));
    assert!(matches!(with("END"), Refusal::SetUpEndsProgram));
    assert!(matches!(with("@L:GOTO @L"), Refusal::SetUpNeverEnds(place) if place.line() == 2));
    assert!(matches!(with("STOP"), Refusal::SetUpStops(place) if place.line() == 2));
    for line in ["INPUT N", "REPEAT:VSYNC:UNTIL BUTTON()"] {
        assert!(matches!(with(line), Refusal::SetUpWaits(place) if place.line() == 2), "{line}");
    }
}

#[test]
fn a_refused_edit_can_be_mended() {
    let mut game = Game::new(GAME);
    game.try_edit("SPEED=2", "SPEED=4/0").unwrap_err();
    game.run(1).edit("/0", "/1").run(1).expect("X==12");
}

#[test]
fn set_up_that_lays_the_screens_out_in_another_way() {
    assert!(matches!(refusal(GAME, "SPEED=2", "XSCREEN 2"), Refusal::Clash(Clash::Screens)));
}

#[test]
fn a_new_sprite_whose_number_the_game_has_taken() {
    let text = "HERO=SPSET(1)\nWHILE 1:IF !MAINCNT THEN SHOT=SPSET(2)\nVSYNC:WEND";
    let refusal = refusal(text, "WHILE", "PET=SPSET(3)\nWHILE");
    assert!(matches!(refusal, Refusal::Clash(Clash::SpriteInUse(1))), "{refusal:?}");
}

#[test]
fn sprites_or_records_that_are_renumbered_while_the_game_uses_them() {
    let sprites = "A=SPSET(1):B=SPSET(2)\nWHILE 1:SPOFS B,MAINCNT,0:VSYNC:WEND";
    Game::new(sprites).edit(":B=", ":C=SPSET(3):B=").expect("SPCHR(B)==2 && SPCHR(C)==3");
    let refused = refusal(&sprites.replace("VSYNC", "SPHIDE B:VSYNC"), ":B=", ":C=SPSET(3):B=");
    assert!(matches!(refused, Refusal::Clash(Clash::Renumbered(Part::Sprite(1)))), "{refused:?}");

    let records = "DIM X[9],Y[9]:VAR N\nA=NEW(1):B=NEW(2)\nWHILE 1:INC X[B]:VSYNC:WEND\n\
        DEF NEW(V):X[N]=V:Y[N]=-V:INC N:RETURN N-1:END";
    let refused = refusal(records, ":B=", ":C=NEW(3):B=");
    assert!(matches!(refused, Refusal::Clash(Clash::Renumbered(_))), "{refused:?}");
    Game::new(records).edit("NEW(2)", "NEW(2):C=NEW(3)").expect("X[B]==5 && X[C]==3");
}

#[test]
fn a_text_that_is_in_effect_another_program() {
    let program = |name: &str| {
        let lines: String = (0..20).map(|number| format!("{name}{number}={number}\n")).collect();
        format!("'#INCLUDE \"sprite_objects.prg\"\n{lines}{IDLE}")
    };
    let (old, new) = (program("A"), program("B"));
    assert!(matches!(refusal(&old, &old, &new), Refusal::AnotherProgram));
    let grown = old.replace(IDLE, &new);
    Game::new(&old).edit(&old, &grown).expect("B19==19");
}

#[test]
fn a_cart_that_did_not_compile_starts_once_it_does() {
    let mut game = Game::new(&GAME.replace("VSYNC\nWEND", "WAIT\nWEND WEND"));
    game.edit("WEND WEND", "WEND").run(2).expect("X==4").edit("=2", "=3").expect("SPEED==3");
}

#[test]
fn another_length_for_a_string_whose_characters_the_game_has_replaced() {
    for guess in ["SEEN$[0]=WORD$[0]", "SEEN$=SUBST$(SEEN$,0,1,WORD$[0])"] {
        let text =
            format!("READ WORD$:SEEN$=\"_\"*LEN(WORD$)\nWHILE 1:{guess}:VSYNC:WEND\nDATA \"CAT\"");
        assert!(matches!(refusal(&text, "CAT", "HORSE"), Refusal::Clash(Clash::Reshaped(_))));
        Game::new(&text).edit("CAT", "COW").expect("WORD$==\"COW\" && SEEN$==\"C__\"");
    }
}

#[test]
fn a_new_value_that_a_pending_statement_would_write_over() {
    let text = "T=10:S=1\nT=T+PLAY()\nDEF PLAY():REPEAT:VSYNC:UNTIL BUTTON():RETURN S:END";
    assert!(matches!(refusal(text, "T=10", "T=20"), Refusal::ValueInUse { .. }));
    Game::new(text).edit("S=1", "S=2").expect("S==2");
}

#[test]
fn a_list_that_becomes_too_short_for_the_games_place_in_it() {
    for (set_up, use_of_cursor) in [
        ("N=4:DIM A[N]", "A[K]=1"),
        ("N=4:DIM A[2,N]", "R=A[1,K]"),
        ("N=4:DIM A[N*2]", "R=A[K*2+1]"),
        ("N=4:A$=\"-\"*N", "R$=A$[K]"),
        ("N=4:FOR I=0 TO N-1:SPSET I,1:NEXT", "SPOFS K,9,9"),
    ] {
        let text = |steps: u32| {
            format!(
                "{set_up}\nWHILE 1:IF MAINCNT==1 THEN K=(K+{steps}) MOD N\n\
                 IF BUTTON() THEN {use_of_cursor}\nVSYNC:WEND"
            )
        };
        let refused = refusal(&text(3), "N=4", "N=2");
        assert!(matches!(refused, Refusal::Clash(Clash::PastEnd(_))), "{set_up}: {refused:?}");
        Game::new(&text(1)).edit("N=4", "N=2").expect("K==1 && N==2");
    }
}

#[test]
fn a_field_that_the_game_has_changed_cannot_move() {
    let table = "DIM E[2,2]:COPY E,@D\nWHILE 1:E[1,1]=3:VSYNC:WEND\n@D:DATA 1,5, 2,4";
    let widened = |rows: &str| {
        Game::new(table).rewrite(super::MAIN, "2,2]", "2,3]").try_edit("1,5, 2,4", rows)
    };
    assert!(matches!(widened("1,7,5, 2,8,4"), Err(Refusal::Clash(_))));
    assert!(widened("1,5,7, 2,4,8").is_ok());

    let sprite = "SPSET 0,1:SPVAR 0,0,3\nWHILE 1:SPVAR 0,0,2:VSYNC:WEND";
    assert!(matches!(refusal(sprite, "0,0,3", "0,1,3"), Refusal::Clash(Clash::FieldMoved(_))));
}
