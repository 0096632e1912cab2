//! Edits that change what the game's numbers stand for: states, records and the layout of a map.

use egao::live::{Clash, Refusal};

use super::Game;

/// A game whose loop runs a line once, in its second frame, and another in every frame.
pub fn game(set_up: &str, once: &str, always: &str) -> Game {
    Game::new(&format!("{set_up}\nWHILE 1:IF MAINCNT==1 THEN {once}\n{always}\nVSYNC:WEND"))
}

#[track_caller]
fn assert_clash(mut game: Game, old: &str, new: &str) {
    let refusal = game.refusal(old, new);
    let is_clash = matches!(refusal, Refusal::Clash(Clash::CodeInUse(_) | Clash::Renumbered(_)));
    assert!(is_clash, "{refusal:?} in\n{}", game.text());
}

#[test]
fn a_state_that_the_game_is_in_cannot_be_renumbered() {
    let set_up = "VAR PLAY=1,OVER=2,STATE:DIM KIND[3]:SPSET 0,0\nDEF ENTER S:STATE=S:END";
    for (once, always) in [
        ("STATE=PLAY", "IF STATE==OVER THEN DEAD=1"),
        ("ENTER PLAY", "IF STATE==PLAY THEN INC T ELSEIF OVER==STATE THEN DEAD=1"),
        ("KIND[1]=PLAY", "IF KIND[1]!=OVER THEN INC T"),
        ("SPVAR 0,0,PLAY", "IF SPVAR(0,0)==PLAY || SPVAR(0,0)==OVER THEN INC T"),
        ("KIND[1]=PLAY", "ON KIND[1] GOTO @A,@A,@B\n@B:IF DEAD THEN KIND[1]=OVER\n@A"),
    ] {
        for new in ["PLAY=2,OVER=1", "PAUSE=1,PLAY=2,OVER=3", "PLAY=5,OVER=2"] {
            assert_clash(game(set_up, once, always), "PLAY=1,OVER=2", new);
        }
    }
}

#[test]
fn a_state_is_renumbered_if_only_set_up_has_given_it_or_the_game_is_in_another() {
    let always = "IF STATE==OVER THEN DEAD=1\nIF DEAD THEN STATE=OVER";
    game("PLAY=1:OVER=2:STATE=PLAY", "BEEP", always)
        .edit("PLAY=1:OVER=2", "PLAY=2:OVER=1")
        .run(1)
        .expect("STATE==2 && DEAD==0");
    game("PLAY=1:OVER=2", "STATE=PLAY", always).edit("OVER=2", "OVER=3").expect("STATE==1");
}

#[test]
fn a_state_that_a_change_of_scene_gave_follows_its_constant() {
    let played = || game("VAR PLAY=1,STATE", "STATE=PLAY:K=1", "ON STATE GOTO @A,@B\n@A:@B");
    played().edit("PLAY=1", "PLAY=5").expect("STATE==5");
    let refusal = played().rewrite("main.prg", "K=1", "K=2").refusal("PLAY=1", "PLAY=5");
    assert!(matches!(refusal, Refusal::AnotherScene(_)), "{refusal:?}");
}

#[test]
fn a_state_that_a_title_screen_gave_cannot_be_renumbered() {
    let set_up = "PLAY=1:OVER=2\nREPEAT:VSYNC:IF MAINCNT==2 THEN STATE=PLAY\nUNTIL STATE";
    let mut game = game(set_up, "BEEP", "IF STATE==OVER THEN DEAD=1");
    game.run(5);
    assert_clash(game, "PLAY=1:OVER=2", "PLAY=2:OVER=1");
}

#[test]
fn a_state_in_the_locals_of_the_running_def_cannot_be_renumbered() {
    let text = "GAME\nDEF GAME:VAR PLAY=1,OVER=2\n\
        WHILE 1:IF !STATE THEN STATE=PLAY\nIF STATE==OVER THEN BEEP\nVSYNC:WEND:END";
    assert_clash(Game::new(text), "PLAY=1,OVER=2", "PLAY=2,OVER=1");
}

#[test]
fn a_state_that_is_a_bare_number_cannot_be_renumbered_while_the_game_is_in_it() {
    let tests = "IF STATE==<1> THEN INC T\nIF STATE==<2> THEN DEAD=1";
    for (once, always) in [
        ("STATE=<1>", tests),
        ("ENTER <1>", tests),
        ("KIND[1]=<1>", "K=KIND[1]:IF K!=<1> THEN DEAD=1"),
        ("SPVAR 0,0,<1>", "IF SPVAR(0,0)==<1> THEN INC T"),
    ] {
        let set_up = "VAR STATE:DIM KIND[3]:SPSET 0,0\nDEF ENTER S:STATE=S:END";
        let numbered =
            |text: &str, [play, over]: [&str; 2]| text.replace("<1>", play).replace("<2>", over);
        for numbers in [["2", "1"], ["2", "3"], ["5", "2"]] {
            let version = |it| game(set_up, &numbered(once, it), &numbered(always, it));
            let outcome = version(["1", "2"]).replace_all(&version(numbers).text());
            assert!(matches!(outcome, Err(Refusal::StateRenumbered { .. })), "{once}: {outcome:?}");
        }
    }
}

#[test]
fn a_state_cannot_be_inserted_before_the_one_that_the_game_is_in() {
    for (once, old, new) in [
        ("STATE=1", "IF STATE==1 THEN INC T", "IF STATE==1 THEN BEEP\nIF STATE==2 THEN INC T"),
        ("STATE=1", "ON STATE GOTO @A,@B\n@A:@B", "ON STATE GOTO @A,@C,@B\n@A:@C:@B"),
        ("INC STATE", "ON STATE GOTO @A,@B\n@A:@B", "ON STATE GOTO @A,@C,@B\n@A:@C:@B"),
    ] {
        let edited = game("VAR STATE", &once.replace('1', "2"), new).text();
        let outcome = game("VAR STATE", once, old).replace_all(&edited);
        assert!(matches!(outcome, Err(Refusal::StateRenumbered { .. })), "{new}: {outcome:?}");
    }
}

#[test]
fn the_present_scenes_number_cannot_be_given_to_a_new_scene() {
    let on = "WHILE 1:ON STATE GOSUB @TITLE,@PLAY:VSYNC:WEND\n@TITLE:IF MAINCNT==5 THEN STATE=1\nRETURN\n\
        @PLAY:INC X:RETURN\n@READY:IF BUTTON() THEN STATE=2\nRETURN";
    let chain = |play: &str| {
        format!(
            "WHILE 1\nIF STATE==0 THEN\nIF MAINCNT==5 THEN STATE=1\n{play}\nINC X:INC Y\nENDIF\nVSYNC:WEND"
        )
    };
    let ready = "ELSEIF STATE==1 THEN\nIF BUTTON() THEN STATE=2\n";
    for (old, new) in [
        (on.to_owned(), on.replace("@TITLE,", "@TITLE,@READY,")),
        (chain("ELSEIF STATE==1 THEN"), chain(&format!("{ready}ELSEIF STATE==2 THEN"))),
        (chain("ELSE"), chain(&format!("{ready}ELSE"))),
    ] {
        let outcome = Game::new(&old).run(9).replace_all(&new);
        assert!(matches!(outcome, Err(Refusal::StateRenumbered { .. })), "{new}: {outcome:?}");
        // The title keeps its number.
        let mut at_title = Game::new(&old);
        at_title.replace_all(&new).unwrap();
        at_title.run(9).expect("STATE==1 && X==0");
    }
}

#[test]
fn the_present_scenes_lines_can_be_moved_into_a_subroutine() {
    let over = "INC X:IF BUTTON() THEN STATE=0\n";
    let text = format!(
        "WHILE 1\nIF STATE==0 THEN\nIF BUTTON() THEN BEEP\nSTATE=1\nELSE\n{over}ENDIF\nVSYNC:WEND\n"
    );
    let mut game = Game::new(&text);
    game.replace_all(&format!("{}@OVER:{over}RETURN", text.replace(over, "GOSUB @OVER\n")))
        .unwrap();
    game.run(1).expect("X==3");
}

#[test]
fn other_edits_to_bare_numbers_are_applied() {
    let always = "IF STATE==1 THEN INC T\nIF DEAD THEN STATE=2\nIF STATE==2 THEN BEEP";
    let played = || game("VAR STATE", "STATE=1", always);
    played().edit("==1 THEN INC", "==3 THEN INC");
    played().edit("THEN STATE=1", "THEN STATE=2").expect("STATE==1");
    played().edit("=2\nIF STATE==2", "=3\nIF STATE==3").expect("STATE==1");
    let mut given_by_set_up = game("STATE=1", "BEEP", always);
    given_by_set_up.rewrite("main.prg", "STATE=1", "STATE=4").edit("STATE==1", "STATE==4");
    given_by_set_up.run(1).expect("T==4");
}

#[test]
fn quantities_are_no_codes() {
    let always = "IF HP==FULL THEN GLOW=1\nX=MIN(X+1,EDGE):TRAIL[T MOD 4]=X*ZOOM";
    let mut game = game("FULL=9:EDGE=2:ZOOM=2:DIM TRAIL[4]", "HP=FULL", always);
    game.edit("FULL=9:EDGE=2:ZOOM=2", "FULL=2:EDGE=9:ZOOM=3").expect("HP==9 && X==2");
}

#[test]
fn fields_that_are_in_use_cannot_change_places() {
    let set_up = "VAR HP=0,AGE=1:DIM E[2,2],F[4]:SPSET 0,0";
    for once in ["E[1,HP]=5", "I=1:F[I*2+HP]=5", "SPVAR 0,HP,5"] {
        assert_clash(game(set_up, once, "BEEP"), "HP=0,AGE=1", "HP=1,AGE=0");
    }
}

const TABLES: [(&str, &str); 5] = [
    ("DIM X[0],DEAD[9]:FOR I=0 TO N-1:READ V,Y:PUSH X,V:DEAD[I]=X[I]<0:NEXT", "DEAD[1]=1"),
    ("DIM X[9],Y[9],ALIVE[9]:FOR I=0 TO N-1:READ X[I],Y[I]:ALIVE[I]=1:NEXT", "ALIVE[1]=0"),
    ("DIM E[N,3]:FOR I=0 TO N-1:READ E[I,0],E[I,1]:NEXT", "E[1,2]=1"),
    ("DIM E[N,2],DEAD[N]:FOR I=0 TO N-1:READ E[I,0],E[I,1]:NEXT", "DEAD[1]=1"),
    ("FOR I=0 TO N-1:READ X,Y:SPSET I,1:SPOFS I,X,Y:NEXT", "SPCLR 1"),
];

#[test]
fn a_record_that_the_game_has_changed_cannot_be_moved() {
    for (table, once) in TABLES {
        let played = || game(&format!("DATA 3, 10,11, 20,21, 30,31\nREAD N:{table}"), once, "BEEP");
        for new in
            ["4, 5,6, 10,11, 20,21,", "3, 5,6, 10,11, 20,21,", "2, 20,21,", "3, 20,21, 10,11,"]
        {
            assert_clash(played(), "3, 10,11, 20,21,", new);
        }
        played().edit("20,21", "25,21");
        played().edit("3, 10,11, 20,21, 30,31", "4, 10,11, 20,21, 30,31, 40,41");
    }
}

#[test]
fn a_flat_map_that_the_game_has_changed_cannot_be_widened() {
    for (set_up, once, old, new) in [
        ("W=4:DIM M[W*3]", "Y=1:M[Y*W+1]=9", "W=4", "W=5"),
        ("W=4:DIM M[99]", "Y=1:M[1+W*Y]=9", "W=4", "W=5"),
        ("W=4:DIM M[W*3]", "I=5:M[I]=9:X=I MOD W", "W=4", "W=5"),
        ("W=4:SIZE=W*3:DIM M[SIZE]", "Y=1:I=Y*W+1:M[I]=9", "W=4", "W=5"),
        (
            "DIM M[4]:COPY M,@M\n@M:DATA 1,2,3,4",
            "M[3]=0",
            "4]:COPY M,@M\n@M:DATA 1,2,3,4",
            "6]:COPY M,@M\n@M:DATA 1,2,7,3,4,8",
        ),
        (
            "DIM M[12]",
            "Y=1:M[Y*4]=9",
            "12]\nWHILE 1:IF MAINCNT==1 THEN Y=1:M[Y*4]",
            "15]\nWHILE 1:IF MAINCNT==1 THEN Y=1:M[Y*5]",
        ),
    ] {
        assert_clash(game(set_up, once, "BEEP"), old, new);
    }
    let map = "W=4:H=3:DIM M[W*H]";
    game(map, "Y=1:M[Y*W+1]=9", "BEEP").edit("H=3", "H=5").expect("LEN(M)==20 && M[5]==9");
    game(map, "Y=1:I=Y*W+1:M[I]=9", "BEEP").edit("H=3", "H=5").expect("LEN(M)==20 && M[5]==9");
    game(map, "Y=M[Y*W+1]", "BEEP").edit("W=4", "W=5").expect("LEN(M)==15");
}

#[test]
fn a_row_cannot_be_put_above_a_taken_coin_but_the_coin_can_be_moved() {
    let set_up = "DIM M[9]:COPY M,@M:BGSCREEN 0,3,3:BGLOAD 0,M\n@M:DATA 0,7,0, 5,5,6, 0,0,0";
    let played = || game(set_up, "BGPUT 0,1,0,0", "BEEP");
    assert_clash(played(), "0,7,0, 5,5,6, 0,0,0", "0,0,0, 0,7,0, 5,5,6");
    played().edit("0,7,0", "0,0,7").expect("BGGET(0,1,0)==0 && BGGET(0,2,0)==7");
}
