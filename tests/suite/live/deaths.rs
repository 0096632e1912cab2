//! Games that leave their loop for a death, and come back to it or go on to a game-over screen.

use egao::chips::controls::A;

use super::{Game, MAIN};

/// A button kills the hero. After the last life, another starts a new game.
const SHAPES: [&str; 4] = [
    "@NEW:LIVES=3\n@SPAWN:X=50\n@PLAY:PASS:IF BUTTON(2) THEN @DIE\nGOTO @PLAY\n\
     @DIE:DEC LIVES:BEEP 1:IF LIVES>0 THEN @SPAWN\nBEEP 2\n@OVER:VSYNC:IF BUTTON(2) THEN @NEW\nGOTO @OVER",
    "WHILE 1:LIVES=3\nREPEAT:X=50\nWHILE 1:PASS:IF BUTTON(2) THEN BREAK\nWEND\n\
     DEC LIVES:BEEP 1:UNTIL !(LIVES>0)\nBEEP 2:REPEAT:VSYNC:UNTIL BUTTON(2)\nWEND",
    "WHILE 1:LIVES=3\nREPEAT:X=50:PLAY:DIE:UNTIL !(LIVES>0)\nLOSE:WEND\n\
     DEF PLAY:REPEAT:PASS:UNTIL BUTTON(2):END\nDEF DIE:DEC LIVES:BEEP 1:END\n\
     DEF LOSE:BEEP 2:REPEAT:VSYNC:UNTIL BUTTON(2):END",
    "@NEW:LIVES=3\n@SPAWN:X=50\nREPEAT:PASS:UNTIL BUTTON(2)\n\
     DEC LIVES:BEEP 1:WAIT 2:IF LIVES>0 THEN @SPAWN\nBEEP 2:REPEAT:VSYNC:UNTIL BUTTON(2):GOTO @NEW",
];

/// A game of that shape, after so many presses of the button.
fn after_presses(shape: &str, presses: usize) -> Game {
    let text = shape.replace("PASS", "VSYNC:INC SCORE,SPEED");
    let mut game = Game::new(&format!("VAR LIVES,X,SCORE,BEST,ALIVE,OVER,SPEED=2\n{text}"));
    for _ in 0..presses {
        game.run(2).hold(A, 1).run(6);
    }
    game
}

#[test]
fn lines_that_are_added_to_a_death_wait_for_the_next() {
    for shape in SHAPES {
        let mut game = after_presses(shape, 1);
        let score = game.value("SCORE");
        for line in ["SCORE=BEST", "SPEED=0", "GCLS #RED"] {
            let applied = game.try_edit("BEEP 1", &format!("BEEP 1:{line}")).unwrap();
            assert!(applied.not_run.is_some(), "{line} in\n{shape}");
        }
        game.expect(&format!("SCORE=={score} && SPEED==2 && GSPOIT(0,0)==0"));
        game.hold(A, 1).run(6).expect("SCORE==0 && SPEED==0 && GSPOIT(0,0)!=0");
    }
}

#[test]
fn lines_that_are_added_to_the_way_back_into_play_are_set_up() {
    for shape in SHAPES {
        let mut game = after_presses(shape, 1);
        game.rewrite(MAIN, "BEEP 1", "BEEP 1:ALIVE=0");
        game.edit("X=50", "X=50:ALIVE=1:GPSET LIVES,0,#RED");
        game.expect("ALIVE==1 && GSPOIT(2,0)!=0");
    }
}

#[test]
fn a_game_over_that_is_past_sets_no_new_flag_but_keeps_a_new_record() {
    for shape in SHAPES {
        let mut game = after_presses(shape, 4);
        game.expect("LIVES==3").rewrite(MAIN, "INC SCORE", "IF OVER THEN END\nINC SCORE");
        game.edit("BEEP 2", "BEEP 2:OVER=1:BEST=SCORE").run(3).expect("OVER==0 && BEST>0");
    }
}

#[test]
fn a_lost_life_is_play_however_many_have_been_lost() {
    for shape in SHAPES {
        for (deaths, new) in [(1, "LIVES=5"), (1, "LIVES=1"), (2, "LIVES=5")] {
            let lives = format!("LIVES=={}", 3 - deaths);
            after_presses(shape, deaths).edit("LIVES=3", new).expect(&lives);
        }
    }
}

#[test]
fn lives_that_only_the_start_gives_take_their_new_value_after_a_death() {
    for lives in [5, 1] {
        let mut game = after_presses(&SHAPES[0].replace("THEN @NEW", "THEN END"), 1);
        game.edit("LIVES=3", &format!("LIVES={lives}"));
        game.run(1).expect(&format!("LIVES=={lives}"));
    }
}

#[test]
fn the_rule_for_a_game_over_can_be_edited_after_one() {
    for shape in SHAPES {
        for (old, new) in [("DEC LIVES:", ""), ("LIVES>0", "LIVES>=0")] {
            let mut game = after_presses(shape, 4);
            let score = game.value("SCORE");
            game.try_edit(old, new).unwrap();
            game.expect(&format!("LIVES==3 && SCORE=={score}"));
        }
    }
}

#[test]
fn an_edited_death_neither_starts_a_new_game_nor_takes_one_back() {
    let shape = "@NEW:LIVES=3:BEST=MAINCNT\n@SPAWN:X=50\n@PLAY:PASS:IF BUTTON(2) THEN @DIE\nGOTO @PLAY\n\
        @DIE:DEC LIVES:IF LIVES>0 THEN @SPAWN\nGOTO @NEW";
    for (deaths, old, new) in
        [(3, "DEC LIVES:", ""), (2, "LIVES>0", "LIVES>1"), (2, "DEC LIVES", "DEC LIVES,2")]
    {
        let mut game = after_presses(shape, deaths);
        let live = format!("LIVES=={} && BEST=={}", game.value("LIVES"), game.value("BEST"));
        assert!(game.try_edit(old, new).unwrap().missed.is_some());
        game.expect(&live).try_edit("X=50", "X=60").unwrap();
        game.expect(&live);
    }
}

#[test]
fn a_death_that_costs_no_life_does_not_happen_again() {
    for death in ["BEEP 1", "INC DEATHS:BEEP 1:WAIT 2", "X=0:BEEP 1"] {
        let pass = "PASS:IF DYING THEN END\n";
        let mut game =
            after_presses(&format!("WHILE 1:X=50:REPEAT:{pass}UNTIL BUTTON(2):{death}:WEND"), 1);
        assert!(game.try_edit("BEEP 1", "BEEP 1:DYING=1").unwrap().not_run.is_some());
        game.run(3).expect("DYING==0");
    }
}

#[test]
fn a_level_that_leads_straight_back_into_the_loop_is_no_death() {
    let shape = "@ONE:X=100:GOTO @PLAY\n@TWO:X=200\n@PLAY:PASS:IF BUTTON(2) THEN @TWO\nGOTO @PLAY";
    let mut game = after_presses(shape, 1);
    game.edit("X=200", "X=200:SPEED=3:SPSET 1,1000").expect("SPEED==3 && SPUSED(1)");
}

#[test]
fn a_reset_that_is_added_behind_a_flag_waits_once_the_game_has_set_that_flag_again() {
    let shape =
        "ALIVE=1\nWHILE 1:IF ALIVE THEN ALIVE=0:X=100\nPASS:IF BUTTON(2) THEN ALIVE=1\nWEND";
    let mut game = after_presses(shape, 1);
    let score = game.value("SCORE");
    game.edit("X=100", "X=120:SCORE=0").expect(&format!("X==120 && SCORE=={score}"));
}

#[test]
fn a_new_first_level_and_what_is_derived_from_it_agree() {
    let shape = "LEVEL=1\nWHILE 1:X=LEVEL*2:REPEAT:PASS:UNTIL BUTTON(2):INC LEVEL:WEND";
    for presses in 1..4 {
        let mut game = after_presses(shape, presses);
        game.edit("LEVEL=1", "LEVEL=7").expect("LEVEL==7 && X==14");
        game.edit("LEVEL*2", "LEVEL*3").expect("LEVEL==7 && X==21");
    }
}

#[test]
fn a_reset_that_is_added_to_a_respawn_leaves_what_the_player_has_won() {
    let shape = "GOSUB @HERO\nWHILE 1:PASS:IF BUTTON(2) THEN INC BEST:GOSUB @HERO\n\
                 IF ALIVE THEN ALIVE=0\nWEND\n@HERO:X=50:RETURN";
    let mut game = after_presses(shape, 2);
    let applied = game.try_edit("X=50", "X=60:BEST=0:IF X THEN OVER=7").unwrap();
    assert!(applied.not_run.is_some());
    game.expect("X==60 && BEST==2 && OVER==7");
    game.edit("X=60", "X=70").expect("X==70 && BEST==2");
    game.hold(A, 1).run(3).expect("BEST==0");
}

#[test]
fn a_new_game_follows_edits_after_the_state_that_it_left_has_been_renumbered() {
    let text = "PLAYING=1:LOST=2:STATE=PLAYING\nWHILE 1:VSYNC\n\
                IF MAINCNT==5 THEN STATE=LOST\n\
                IF STATE==LOST && BUTTON(2) THEN BGCLR:SPEED=2:AGAIN=1\n\
                IF AGAIN THEN STATE=PLAYING\nWEND";
    let mut game = Game::new(text);
    game.run(6).hold(A, 1).run(3).expect("STATE==1 && SPEED==2");
    game.edit("LOST=2", "LOST=5").expect("LOST==5");
    game.edit("SPEED=2", "SPEED=4").expect("SPEED==4 && LOST==5");
}

#[test]
fn a_row_of_hearts_is_no_reason_to_refuse_other_lives() {
    let shape = "VAR HEARTS$\n@NEW:LIVES=3\n@SPAWN:HEARTS$=\"*\"*LIVES\n\
                 @PLAY:PASS:IF BUTTON(2) THEN DEC LIVES:GOTO @SPAWN\nIF LIVES==0 THEN @NEW\nGOTO @PLAY";
    after_presses(shape, 1).edit("LIVES=3", "LIVES=5").expect("LIVES==2 && HEARTS$==\"**\"");
}

#[test]
fn a_line_that_waits_for_the_next_level_is_no_base_for_a_later_edit() {
    let shape = "LIVES=3\n@LEVEL:X=0\nREPEAT:VSYNC:IF MAINCNT==9 THEN INC BEST,10\n\
                 UNTIL BUTTON(2):INC LEVEL:GOTO @LEVEL";
    let mut game = after_presses(shape, 1);
    game.edit("INC LEVEL", "INC LEVEL:INC LIVES").expect("LIVES==3");
    assert!(game.try_edit("X=0", "X=LIVES*10").unwrap().missed.is_some());
    game.expect("LIVES==3 && X==30");

    let mut game = after_presses(shape, 1);
    game.edit("INC LEVEL", "INC LEVEL:INC BEST,10").expect("BEST==10");
    game.edit("X=0", "X=5:BEST=0").expect("BEST==10 && X==5");
}

/// A button gives power and an item, and a second press kills the hero.
const RESPAWNS: [&str; 3] = [
    "GOSUB @HERO\nWHILE 1:PLAY:IF HP==0 THEN DEC LIVES:GOSUB @HERO\nWEND\n@HERO:X=50:HP=2:RETURN",
    "@HERO:X=50:HP=2\nWHILE 1:PLAY:IF HP==0 THEN DEC LIVES:GOTO @HERO\nWEND",
    "WHILE LIVES>0:X=50:HP=2\nREPEAT:PLAY:UNTIL HP==0\nDEC LIVES:WEND",
];

fn respawned(shape: &str) -> Game {
    let play = "VSYNC:IF BUTTON(2) THEN DEC HP:POWER=1:ITEMS[0]=1:SPSET 1,0\n";
    let shape = shape.replace("PLAY:", play);
    after_presses(&format!("DIM ITEMS[2]:LIVES=3:POWER=0\n{shape}"), 2)
}

#[test]
fn no_shape_of_new_reset_takes_away_what_was_won_before_a_respawn() {
    for shape in RESPAWNS {
        for reset in ["POWER=0", "FILL ITEMS,0", "ITEMS[0]=0", "FOR I=0 TO 1:ITEMS[I]=0:NEXT"] {
            let mut game = respawned(shape);
            let applied = game.try_edit("X=50", &format!("X=50:{reset}")).unwrap();
            assert!(applied.not_run.or(applied.missed).is_some(), "{reset} in\n{shape}");
            game.expect("POWER==1 && ITEMS[0]==1 && LIVES==2");
        }
        let mut game = respawned(shape);
        game.rewrite(MAIN, ":POWER=0", "").try_edit("X=50", "X=50:POWER=0").unwrap();
        game.expect("POWER==1 && LIVES==2");
    }
}

#[test]
fn a_reset_that_is_moved_or_deleted_does_not_bring_the_death_back() {
    for shape in RESPAWNS {
        let mut game = respawned(shape);
        game.rewrite(MAIN, ":HP=2", "").rewrite(MAIN, "LIVES=3", "LIVES=3:HP=2");
        game.try_edit("DEC LIVES", "HP=2:DEC LIVES").unwrap();
        game.run(3).expect("HP==2 && LIVES==2");

        let mut game = respawned(shape);
        game.rewrite(MAIN, ":HP=2", "").try_edit("LIVES=3", "LIVES=3:HP=1+1").unwrap();
        game.run(3).expect("HP==2 && LIVES==2");
    }
    let mut game = respawned(&RESPAWNS[0].replace("X=50", "X=50:SPCLR"));
    game.rewrite(MAIN, ":SPCLR", "").try_edit("DEC LIVES", "SPCLR:DEC LIVES").unwrap();
    game.expect("SPUSED(1)==0");
}

#[test]
fn a_first_foe_in_the_data_of_a_later_level_is_no_reset() {
    let shape = "DIM FOES[3]\n@LEVEL:READ N:FOR I=0 TO N-1:READ FOES[I]:NEXT\n\
                 REPEAT:PASS:IF N THEN INC FOES[0]\nUNTIL BUTTON(2):GOTO @LEVEL\nDATA 1,50\nDATA 0";
    after_presses(shape, 1).edit("DATA 0", "DATA 1,900").expect("N==1 && FOES[0]==900");
}
