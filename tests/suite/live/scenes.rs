//! Which code counts as set-up, in every shape of game.

use egao::chips::controls::A;

use super::Game;

/// Games that start again when DEAD is set. Each has `SPEED=2+LEVEL` in its set-up code.
const RESTARTING: [&str; 11] = [
    "@TITLE\nSET_UP\nWHILE 1:PASS\nIF DEAD THEN @TITLE\nWEND",
    "@TITLE\nSET_UP\n@L:PASS\nIF DEAD THEN @TITLE\nGOTO @L",
    "@TITLE\nSET_UP\n@L:PASS\nIF !DEAD THEN @L\nGOTO @TITLE",
    "WHILE 1\nSET_UP\nREPEAT:PASS:UNTIL DEAD\nWEND",
    "WHILE 1\nSET_UP:WAIT 1\nREPEAT:PASS:UNTIL DEAD\nWEND",
    "WHILE 1\nFOR I=1 TO 2:VSYNC:NEXT:SET_UP\nREPEAT:PASS:UNTIL DEAD\nWEND",
    "@TITLE\nSET_UP\nPLAY:GOTO @TITLE\nDEF PLAY:WHILE !DEAD:PASS:WEND:END",
    "DEF START\nSET_UP\nEND\nSTART\nWHILE 1:PASS:IF DEAD THEN START\nWEND",
    "GOTO @GO:@SETUP\nSET_UP\nRETURN\n@GO:GOSUB @SETUP\nWHILE 1:PASS:IF DEAD THEN GOSUB @SETUP\nWEND",
    "DEF START\nSET_UP\nEND\nSTART:WHILE 1:TICK:WEND\nDEF TICK:PASS:IF DEAD THEN START\nEND",
    "GOSUB @SETUP\n@L:PASS:IF DEAD THEN @NEXT\nGOTO @L\n@NEXT:GOSUB @SETUP:GOTO @L\n@SETUP:SET_UP:RETURN",
];

#[test]
fn set_up_takes_edits_however_the_game_starts_again() {
    for shape in RESTARTING {
        let text = shape
            .replace("SET_UP", "DEAD=0:SPEED=2+LEVEL:INC LEVEL:X=0")
            .replace("PASS", "INC X,SPEED:VSYNC:DEAD=BUTTON(2)");
        let mut game = Game::new(&format!("VAR SPEED,LEVEL,X,DEAD,K\n{text}"));
        game.run(5);
        let x = game.value("X");
        game.edit("=2+", "=4+").expect(&format!("SPEED==4 && LEVEL==1 && X=={x}"));
        game.hold(A, 1).run(9).hold(A, 1).run(9).expect("SPEED==6");
        let x = game.value("X");
        game.edit("+LEVEL", "+LEVEL*10").expect(&format!("SPEED==24 && LEVEL==3 && X=={x}"));
        game.edit(":X=0", ":X=0:K=LEVEL").expect("K==3");
    }
}

#[test]
fn code_that_never_ran_or_that_the_loop_called_is_no_set_up() {
    let play = "WHILE 1:VSYNC:IF DEAD THEN";
    for rest in [
        "WHILE 1:REPEAT:VSYNC:UNTIL DEAD:IF DEAD>1 THEN BREAK\nWEND\nBEEP".into(),
        format!("@T:IF DEAD THEN GOSUB @OVER\n{play} @T\nWEND\n@OVER:BEEP:RETURN"),
        format!("@T:GOSUB @CHECK\n{play} @T\nWEND\n@CHECK:IF !DEAD THEN RETURN\nBEEP:RETURN"),
        format!("CHECK\n{play} CHECK\nWEND\nDEF CHECK:IF DEAD THEN WIN\nEND\nDEF WIN:BEEP:END"),
        "WHILE 1:PLAY:BOSS:WEND\nDEF PLAY:WHILE !DEAD:VSYNC:WEND:END\nDEF BOSS:BEEP:END".into(),
        "GOTO @M\n@DIE:BEEP:RETURN\n@M:WHILE 1:IF MAINCNT==4 THEN GOSUB @DIE\nVSYNC:WEND".into(),
        "WHILE 1:IF MAINCNT==4 THEN BEEP:WAIT 3\nVSYNC:WEND".into(),
        "WHILE 1:IF MAINCNT==4 THEN BEEP:REPEAT:VSYNC:UNTIL MAINCNT>9\nVSYNC:WEND".into(),
        "@L:IF MAINCNT==4 THEN @DIE\n@BACK:VSYNC:GOTO @L\n@DIE:BEEP:GOTO @BACK".into(),
        "@L:IF MAINCNT==4 THEN @DIE\nVSYNC:GOTO @L\n@DIE:BEEP:VSYNC:GOTO @L".into(),
        "WHILE 1:IF !MAINCNT THEN BEEP\nVSYNC:WEND".into(),
        "WHILE MAINCNT<5:BEEP:VSYNC:WEND\nWHILE 1:VSYNC:WEND".into(),
    ] {
        let mut game = Game::new(&format!("VAR DEAD,N:INC N\n{rest}"));
        game.run(20).edit("BEEP", "N=7:BEEP 1").run(5).expect("N==1");
    }
}

#[test]
fn the_play_around_a_call_of_a_set_up_routine_is_not_run_again() {
    for (call, routine) in [("PLACE", "DEF PLACE:BODY:END"), ("GOSUB @PLACE", "@PLACE:BODY:RETURN")]
    {
        for body in ["X=10+LIVES", "BGCLR:X=10+LIVES"] {
            let play = format!("IF MAINCNT==4 THEN DEC LIVES:{call}:INC SCORE,10");
            let routine = routine.replace("BODY", body);
            let text =
                format!("VAR X,OVER,SCORE,LIVES=3:{call}\nWHILE 1:{play}\nVSYNC:WEND\n{routine}");
            let mut game = Game::new(&text);
            game.run(9).edit("DEC LIVES:", "DEC LIVES,3:OVER=1:").expect("LIVES==2 && OVER==0");
            game.edit("SCORE,10", "SCORE,50").expect("SCORE==10");
            game.edit("X=10", "X=20").expect("X==22");
        }
    }
}

#[test]
fn the_last_of_many_calls_is_not_added_to_what_an_edit_sets() {
    let played = |calls: u32| {
        let mut game = Game::new(&format!(
            "SPEED=1:LIVES=3:GOSUB @NEXT\nWHILE 1:INC T\n\
            IF T<={calls}*4 && T MOD 4==0 THEN GOSUB @NEXT\nVSYNC:WEND\n\
            @NEXT:SIZE=8:INC SPEED,0.25:RETURN"
        ));
        game.run(60);
        game
    };
    let mut game = played(10);
    game.expect("SPEED==3.75").edit("SPEED=1", "SPEED=2").expect("SPEED==2.25");
    game.edit("SIZE=8", "SIZE=9").expect("SPEED==2.25 && SIZE==9");
    game.edit("SPEED=2", "SPEED=3").expect("SPEED==3.25");
    played(10).edit("SIZE=8", "SIZE=9:INC LIVES").expect("LIVES==4 && SIZE==9 && SPEED==3.75");
    // With only one call in play, every call is run again.
    played(1).edit("SPEED=1", "SPEED=2").expect("SPEED==2.5");
}

#[test]
fn a_life_that_only_the_last_of_many_calls_took_stays_lost() {
    let text = "FULL=3:LIVES=FULL:GOSUB @NEXT\nWHILE 1:INC T\n\
        IF T<=12 && T MOD 4==0 THEN GOSUB @NEXT\nVSYNC:WEND\n\
        @NEXT:IF T==12 THEN DEC LIVES\nRETURN";
    Game::new(text).run(20).expect("LIVES==2").edit("FULL=3", "FULL=5").expect("LIVES==4");
}

#[test]
fn a_constant_reaches_the_set_up_that_follows_a_title_screen() {
    for title in [
        "REPEAT:VSYNC:UNTIL BUTTON()",
        "@T:VSYNC:IF !BUTTON() THEN @T",
        "WHILE 1:VSYNC:IF BUTTON() THEN BREAK\nWEND",
        "TITLE\nDEF TITLE:WHILE 1:VSYNC:IF BUTTON() THEN RETURN\nWEND:END",
        "FOR I=0 TO 9999:VSYNC:IF BUTTON() THEN BREAK\nNEXT",
    ] {
        let rest = "AREA=SIZE*SIZE:BEGAN=MAINCNT\nWHILE 1:INC SCORE:VSYNC:WEND";
        let mut game = Game::new(&format!("SIZE=8\n{title}\n{rest}"));
        game.run(1997).hold(A, 1).run(1499);
        game.edit("SIZE=8", "SIZE=10").expect("AREA==100 && SCORE==1500 && BEGAN==2000");
        game.edit("AREA=", "K=SIZE:AREA=1+").expect("AREA==101 && K==10 && SCORE==1500");
    }
}

#[test]
fn a_game_that_its_title_loop_calls_has_set_up_of_its_own() {
    let text = "VAR SIZE=8,AREA\nWHILE 1:VSYNC:IF BUTTON() THEN PLAY\nWEND\n\
        DEF PLAY:AREA=SIZE*SIZE:WHILE 1:VSYNC:WEND:END";
    Game::new(text).hold(A, 1).run(5).edit("SIZE=8", "SIZE=10").expect("AREA==100");
}

#[test]
fn set_up_can_be_put_between_two_loops_that_had_none() {
    for second in ["REPEAT:VSYNC:UNTIL 0", "WHILE 1:VSYNC:WEND", "@L:VSYNC:GOTO @L"] {
        let mut game = Game::new(&format!("WHILE MAINCNT<5:VSYNC:WEND\n{second}"));
        game.run(9).edit("WEND\n", "WEND\nK=MAINCNT\n").expect("K==5");
    }
}

#[test]
fn a_title_screen_can_be_deleted_during_the_game() {
    let title = "REPEAT:?\"PRESS A\":VSYNC:UNTIL BUTTON()\n";
    let mut game = Game::new(&format!("A=1\n{title}B=A*2\nWHILE 1:INC N:VSYNC:WEND"));
    game.hold(A, 1).run(4).edit(title, "").edit("A=1", "A=5").expect("B==10 && N==5");
}

#[test]
fn set_up_may_span_frames() {
    for middle in [
        "WAIT 20",
        "FOR I=1 TO 20:INC SUM,A:VSYNC:NEXT",
        "FOR I=1 TO 3000000:INC SUM,A:NEXT",
        "FOR I=1 TO 3:GOSUB @ROW:VSYNC:NEXT",
        "WHILE MAINCNT<20:VSYNC:WEND",
        "WHILE I<3:READ V:INC SUM,V*A:INC I:VSYNC:WEND",
    ] {
        let rest = "B=A*2\nWHILE 1:VSYNC:WEND\n@ROW:READ V:INC SUM,V*A:RETURN\nDATA 1,2,3";
        let mut game = Game::new(&format!("A=1:SUM=0\n{middle}\n{rest}"));
        let sum = game.run(30).value("SUM");
        game.edit("A=1", "A=3").expect(&format!("B==6 && SUM==3*{sum}"));
    }
}

#[test]
fn an_edit_during_set_up_reaches_what_has_run_and_the_rest_runs_anew() {
    let mut game = Game::new("A=1:B=A*2\nWAIT 20\nC=B*2\nWHILE 1:VSYNC:WEND");
    game.edit("A=1", "A=3").expect("B==6 && C==0").run(30).expect("C==12");
    game.edit("A=3", "A=5").expect("C==20");
}

#[test]
fn set_up_that_asked_the_player_is_given_the_same_answer() {
    let mut game = Game::new("INPUT N\nA=N*2\nWHILE 1:VSYNC:WEND");
    let typed = "21\r".encode_utf16().collect();
    game.timeline.step(&egao::chips::input::Input { typed, ..Default::default() });
    game.run(5).edit("N*2", "N*3").expect("A==63");
}

#[test]
fn a_loop_that_never_waits_or_waits_elsewhere_is_play() {
    for play in [
        "WHILE 1:INC X,SPEED:WEND",
        "@L:INC X,SPEED:GOTO @L",
        "FOR I=0 TO 9999:INC X,SPEED:VSYNC:NEXT",
        "WHILE 1:INC X,SPEED:FOR I=1 TO 2:VSYNC:NEXT:WEND",
        "@L:INC X,SPEED:GOSUB @W:GOTO @M\n@W:VSYNC:RETURN\n@M:GOTO @L",
    ] {
        let mut game = Game::new(&format!("SPEED=2:DOUBLE=SPEED*2\n{play}"));
        let x = game.run(3).value("X");
        game.edit("SPEED=2", "SPEED=3").expect(&format!("DOUBLE==6 && X=={x}"));
        game.run(1).edit("SPEED=3", "SPEED=4").expect("DOUBLE==8");
    }
}

/// Games that load their next level when a button is pressed.
const LEVELS: [&str; 7] = [
    "@NEXT:LOAD_IT\nREPEAT:VSYNC:UNTIL BUTTON(2):GOTO @NEXT",
    "LOAD_IT\nWHILE 1:VSYNC:IF BUTTON(2) THEN LOAD_IT\nWEND",
    "WHILE 1:IF !MAINCNT || BUTTON(2) THEN WAIT 2:LOAD_IT:WAIT 2\nVSYNC:WEND",
    "WHILE 1:ON MODE GOSUB @INIT,@PLAY:VSYNC:WEND\n@INIT:LOAD_IT:MODE=1:RETURN\n@PLAY:MODE=!BUTTON(2):RETURN",
    "@MAIN:VSYNC:ON MODE GOTO @INIT,@PLAY\n@INIT:LOAD_IT:MODE=1:GOTO @MAIN\n@PLAY:MODE=!BUTTON(2):GOTO @MAIN",
    "WHILE 1:CHECK:VSYNC:WEND\nDEF CHECK:IF MAINCNT && !BUTTON(2) THEN RETURN\nLOAD_IT:END",
    "WHILE 1:IF !MAINCNT || BUTTON(2) THEN FADING:LOAD_IT:FADING\nVSYNC:WEND\n\
     DEF FADING:VAR T=MAINCNT+3:WHILE MAINCNT<T:VSYNC:WEND:END",
];

#[test]
fn only_the_present_levels_data_reaches_the_game() {
    for shape in LEVELS {
        let load = "INC LEVEL:RESTORE \"@L\"+STR$(LEVEL):FOR I=0 TO 2:READ M[I]:NEXT";
        let data = "@L1:DATA 1,0,0\n@L2:DATA 2,0,0\n@L3:DATA 3,0,0";
        let text = format!("VAR LEVEL,I:DIM M[3]\n{}\n{data}", shape.replace("LOAD_IT", load));
        let mut game = Game::new(&text);
        game.run(15).edit("1,0,0", "1,4,0").expect("M[0]==1 && M[1]==4");
        game.hold(A, 1).run(15).expect("LEVEL==2 && M[1]==0");
        game.edit("1,4,0", "1,4,5").edit("3,0,0", "3,0,6").expect("M[2]==0");
        game.edit("2,0,0", "2,7,0").expect("LEVEL==2 && M[0]==2 && M[1]==7");
    }
}

#[test]
fn a_changed_condition_does_not_take_back_a_level_that_was_reached() {
    let text = "GOAL=5\nWHILE 1:INC N:IF N==GOAL THEN READ LEVEL\nVSYNC:WEND\nDATA 2";
    Game::new(text).run(9).edit("GOAL=5", "GOAL=500").expect("GOAL==500 && LEVEL==2");
}

#[test]
fn the_scene_librarys_scenes_are_set_up() {
    let text = "'#INCLUDE \"scenes.prg\"\nVAR SPEED,HERO,N\nSCENE_PUSH \"TITLE\",0\n\
        WHILE 1:SCENE_UPDATE:VSYNC:WEND\n\
        DEF TITLE_ENTER S:VAR LOGO=SCENE_SPRITE(1):END\n\
        DEF TITLE_TOUCHSTART X,Y:SCENE_REPLACE \"GAME\",0:END\n\
        DEF GAME_ENTER S:SPEED=2:HERO=SCENE_SPRITE(5):END\n\
        DEF GAME_UPDATE:INC N,SPEED:END";
    let mut game = Game::new(text);
    game.hold(A, 1).run(9).edit("SPEED=2", "SPEED=3").expect("SPEED==3 && N==20");
    game.edit("(1):", "(1),MORE=SCENE_SPRITE(2):").expect("SPCHR(HERO)==5 && SPUSED(1)==0");
}

#[test]
fn set_up_is_found_where_the_text_does_not_show_the_loop() {
    for play in [
        "S$=\"@P\"\n@M:GOTO S$\n@P:VSYNC:GOTO @M",
        "S$=\"@P\"\n@P:VSYNC:GOTO S$",
        "WHILE 1:PAUSE 2:WEND\nDEF PAUSE N:VAR I:WHILE I<N:VSYNC:INC I:WEND:END",
        "WHILE 1:PAUSE 1:WEND\nDEF PAUSE N:VAR I:WHILE I<N:VSYNC:INC I:WEND:END",
        "GOTO @IN\nWHILE 1\nBEEP\n@IN:VSYNC\nWEND",
    ] {
        let mut game = Game::new(&format!("A=1:B=A*2\n{play}"));
        game.edit("A=1", "A=2").expect("B==4");
        game.run(20_000).edit("A=2", "A=3").expect("B==6");
    }
}

#[test]
fn what_play_adds_up_inside_set_up_is_not_added_again() {
    for hit in [
        "DEC HP,DMG",
        "FOR I=1 TO 1:DEC HP,DMG:NEXT",
        "HP=MAX(0,HP-DMG)",
        "HURT",
        "DEC HP,DMG:IF HP<0 THEN END\n",
    ] {
        for shape in [
            "WHILE 1:IF MAINCNT==2 THEN BGCLR:X=5:HIT\nVSYNC:WEND",
            "@S:X=5:REPEAT:VSYNC:UNTIL MAINCNT==2:HIT\nGOTO @S",
            "WHILE 1:X=5:REPEAT:VSYNC:UNTIL MAINCNT==2:HIT\nWEND",
        ] {
            let play = shape.replace("HIT", hit);
            let text = format!("VAR X,HP=100,DMG=10\n{play}\nDEF HURT:DEC HP,DMG:END");
            let mut game = Game::new(&text);
            game.run(9).edit("DMG=10", "DMG=30").expect("HP==90 && DMG==30");
            game.edit("X=5", "X=6").expect("HP==90 && X==6");
            game.replace_all(&game.text().replace(",DMG:", ",7:").replace("-DMG", "-7")).unwrap();
            game.expect("HP==90");
        }
    }
}

#[test]
fn a_scene_that_depends_on_a_changed_tally_is_left_as_it_is_and_named() {
    let text = "@S:SPEED=LEVEL*2:REPEAT:VSYNC:UNTIL MAINCNT==2:INC LEVEL:GOTO @S";
    let mut game = Game::new(text);
    assert!(game.run(9).try_edit("INC LEVEL", "INC LEVEL,2").unwrap().missed.is_some());
    game.expect("LEVEL==1 && SPEED==2");
}

#[test]
fn what_a_scene_counts_as_it_is_built_follows_its_data() {
    let title = "VAR N,COINS:DIM X[9]\nREPEAT:VSYNC:UNTIL MAINCNT>1";
    let scene = "FOR I=0 TO 2:READ V:IF V THEN INC COINS\nNEXT:ADD 4";
    let rest = "WHILE 1:VSYNC:WEND\nDEF ADD V:X[N]=V:INC N:END\nDATA 0,0,0";
    let mut game = Game::new(&format!("{title}\n{scene}\n{rest}"));
    game.run(5).edit("0,0,0", "0,7,0").expect("COINS==1");
    game.edit("ADD 4", "ADD 4:ADD 5").expect("N==2 && X[1]==5");
}

#[test]
fn a_branch_that_a_flag_lets_run_once_is_set_up() {
    for play in [
        "WHILE 1:IF !READY THEN READY=1:SET_UP\nVSYNC:WEND",
        "WHILE 1:VSYNC:IF READY==FALSE THEN SET_UP:READY=TRUE\nWEND",
        "WHILE 1:IF !READY THEN GOSUB @BEGIN\nVSYNC:WEND\n@BEGIN:SET_UP:READY=1:RETURN",
        "FIRST=1\n@L:IF FIRST THEN SET_UP:FIRST=0\nVSYNC:GOTO @L",
        "WHILE 1:BEGIN:VSYNC:WEND\nDEF BEGIN:IF READY THEN RETURN\nREADY=1:SET_UP:END",
        "WHILE 1:ON MAINCNT>1 GOSUB @A,@B:VSYNC:WEND\n@A:RETURN\n@B:IF !READY THEN READY=1:SET_UP\nRETURN",
    ] {
        let play = play.replace("SET_UP", "SP=2:DASH=SP*K");
        let mut game = Game::new(&format!("VAR READY,SP,DASH,K=3\n{play}"));
        game.run(9).edit("SP=2", "SP=4").expect("SP==4 && DASH==12");
        game.run(9).edit("K=3", "K=5").expect("DASH==20");
    }
}

#[test]
fn a_flag_that_starts_set_and_that_the_game_sets_again_guards_set_up() {
    for stage in ["IF FRESH THEN GOSUB @STAGE", "IF FRESH THEN SPEED=LEVEL*2:FRESH=0"] {
        let mut game = Game::new(&format!(
            "LEVEL=1:FRESH=1\nWHILE 1:{stage}\nIF BUTTON(2) THEN INC LEVEL:FRESH=1\nVSYNC:WEND\n\
            @STAGE:FRESH=0:SPEED=LEVEL*2:RETURN"
        ));
        game.edit("LEVEL*2", "LEVEL*3").expect("SPEED==3");
        game.hold(A, 1).run(5).edit("LEVEL*3", "LEVEL*4").expect("SPEED==8");
    }
}

#[test]
fn a_routine_that_set_up_calls_in_turn_is_set_up_for_each_level() {
    let next = "IF BUTTON(2) THEN INC LEVEL:STAGE";
    for shape in [
        "WHILE 1\nIF STATE==0 THEN\nIF BUTTON(2) THEN LEVEL=1:STAGE:STATE=1\nELSE\nNEXT_ONE\nENDIF\nVSYNC:WEND",
        "WHILE 1:ON STATE GOSUB @T,@P:VSYNC:WEND\n@T:IF BUTTON(2) THEN BEGIN:STATE=1\nRETURN\n@P:NEXT_ONE\nRETURN",
        "WHILE 1:ON STATE GOSUB @T,@N,@P:VSYNC:WEND\n@T:IF BUTTON(2) THEN STATE=1\nRETURN\n\
         @N:LEVEL=1:STAGE:STATE=2:RETURN\n@P:NEXT_ONE\nRETURN",
        "WHILE 1:REPEAT:VSYNC:UNTIL BUTTON(2)\nBEGIN\nWHILE 1:VSYNC:NEXT_ONE\nWEND:WEND",
        "WHILE 1:TITLE:BEGIN:PLAY:WEND\nDEF TITLE:REPEAT:VSYNC:UNTIL BUTTON(2):END\n\
         DEF PLAY:WHILE 1:VSYNC:NEXT_ONE\nWEND:END",
    ] {
        let mut game = Game::new(&format!(
            "VAR STATE,LEVEL,SPEED,FOES:DIM SPEEDS[3]:COPY SPEEDS,@D\n{}\n\
            DEF BEGIN:LEVEL=1:STAGE:END\nDEF STAGE:SPEED=SPEEDS[LEVEL]:FOES=2:END\n@D:DATA 0,1,1",
            shape.replace("NEXT_ONE", next)
        ));
        game.hold(A, 1).run(5).hold(A, 1).run(5).expect("LEVEL==2");
        game.edit("0,1,1", "0,5,1").expect("SPEED==1").edit("0,5,1", "0,5,3").expect("SPEED==3");
        game.edit("FOES=2", "FOES=2+LEVEL").expect("FOES==4");
    }
}

#[test]
fn a_pause_inside_the_loop_makes_no_set_up_of_what_comes_before_it() {
    let text = "VAR OVER\nWHILE 1:IF MAINCNT==1 THEN GOSUB @COIN\n\
        IF BUTTON() THEN REPEAT:VSYNC:UNTIL !BUTTON()\nVSYNC:WEND\n@COIN:BEEP:RETURN";
    Game::new(text).edit("BEEP", "OVER=1").expect("OVER==0");
}

#[test]
fn a_flag_that_marks_an_event_makes_no_set_up() {
    for play in [
        "WHILE 1:IF MAINCNT==2 THEN HIT=1\nIF HIT THEN HIT=0:BEEP\nVSYNC:WEND",
        "WHILE 1:IF MAINCNT==2 THEN GOSUB @DIE\nVSYNC:WEND\n@DIE:IF !DEAD THEN DEAD=1:BEEP\nRETURN",
        "WHILE 1:IF !COOL THEN COOL=50:BEEP\nDEC COOL:VSYNC:WEND",
    ] {
        Game::new(play).run(9).edit("BEEP", "OVER=1").expect("OVER==0");
    }
}

/// Games with one loop. A button runs NEW_GAME and leaves the title, and frame 30 runs LOSE.
const STATE_MACHINES: [&str; 14] = [
    "REPEAT:ON STATE GOTO @TITLE,@NEW,@PLAY\n@NEXT:VSYNC:UNTIL 0\n@TITLE:IF BUTTON(2) THEN STATE=1\nGOTO @NEXT\n\
     @NEW:NEW_GAME:STATE=2:GOTO @NEXT\n@PLAY:PASS:IF MAINCNT==30 THEN LOSE:STATE=0\nGOTO @NEXT",
    "@MAIN:ON STATE GOTO @TITLE,@NEW,@PLAY\n@NEXT:VSYNC:GOTO @MAIN\n@TITLE:IF BUTTON(2) THEN STATE=1\nGOTO @NEXT\n\
     @NEW:NEW_GAME:STATE=2:GOTO @NEXT\n@PLAY:PASS:IF MAINCNT==30 THEN LOSE:STATE=0\nGOTO @NEXT",
    "S$=\"@TITLE\"\nWHILE 1:GOSUB S$:VSYNC:WEND\n@TITLE:IF BUTTON(2) THEN S$=\"@NEW\"\nRETURN\n\
     @NEW:NEW_GAME:S$=\"@PLAY\":RETURN\n@PLAY:PASS:IF MAINCNT==30 THEN LOSE:S$=\"@TITLE\"\nRETURN",
    "S$=\"TITLE\"\nWHILE 1:CALL S$:VSYNC:WEND\nDEF TITLE:IF BUTTON(2) THEN S$=\"BEGIN\"\nEND\n\
     DEF BEGIN:NEW_GAME:S$=\"PLAY\"\nEND\nDEF PLAY:PASS:IF MAINCNT==30 THEN LOSE:S$=\"TITLE\"\nEND",
    "S$=\"@TITLE\"\n@MAIN:VSYNC:GOTO S$\n@TITLE:IF BUTTON(2) THEN S$=\"@NEW\"\nGOTO @MAIN\n\
     @NEW:NEW_GAME:S$=\"@PLAY\":GOTO @MAIN\n@PLAY:PASS:IF MAINCNT==30 THEN LOSE:S$=\"@TITLE\"\nGOTO @MAIN",
    "WHILE 1:ON STATE GOSUB @TITLE,@PLAY:VSYNC:WEND\n@TITLE:IF BUTTON(2) THEN GOSUB @NEW\nRETURN\n\
     @NEW:NEW_GAME:STATE=1:RETURN\n@PLAY:PASS:IF MAINCNT==30 THEN LOSE:STATE=0\nRETURN",
    "WHILE 1:ON STATE GOSUB @TITLE,@NEW,@PLAY,@LOSE:VSYNC:WEND\n@TITLE:IF BUTTON(2) THEN STATE=1\nRETURN\n\
     @NEW:NEW_GAME:STATE=2:RETURN\n@PLAY:PASS:IF MAINCNT==30 THEN STATE=3\nRETURN\n@LOSE:LOSE:STATE=0:RETURN",
    "WHILE 1\nIF STATE==0 THEN\nIF BUTTON(2) THEN STATE=1:NEW_GAME\nELSEIF STATE==1 THEN\n\
     PASS:IF MAINCNT==30 THEN LOSE:STATE=0\nENDIF\nVSYNC:WEND",
    "TITLE=0:PLAY=1\nWHILE 1\nIF STATE==TITLE && BUTTON(2) THEN NEW_GAME:STATE=PLAY\n\
     IF STATE==PLAY THEN UPDATE\nVSYNC:WEND\nDEF UPDATE:PASS:IF MAINCNT==30 THEN LOSE:STATE=TITLE\nEND",
    "@MAIN:VSYNC:ON STATE GOTO @TITLE,@PLAY\n@TITLE:IF !BUTTON(2) THEN @MAIN\nNEW_GAME:STATE=1:GOTO @MAIN\n\
     @PLAY:PASS:IF MAINCNT==30 THEN LOSE:STATE=0\nGOTO @MAIN",
    "WHILE 1:UPDATE:VSYNC:WEND\nDEF UPDATE:IF !STATE THEN TITLE:RETURN\nPASS:IF MAINCNT==30 THEN LOSE:GO 0\nEND\n\
     DEF TITLE:IF BUTTON(2) THEN NEW_GAME:GO 1\nEND\nDEF GO S:STATE=S:END",
    "S$=\"@TITLE\"\nWHILE 1:GOSUB S$:VSYNC:WEND\n@TITLE:IF BUTTON(2) THEN NEW_GAME:S$=\"@PLAY\"\nRETURN\n\
     @PLAY:PASS:IF MAINCNT==30 THEN LOSE:S$=\"@TITLE\"\nRETURN",
    "S$=\"TITLE\"\nWHILE 1:CALL \"AT_\"+S$:VSYNC:WEND\nDEF AT_TITLE:IF BUTTON(2) THEN NEW_GAME:S$=\"PLAY\"\nEND\n\
     DEF AT_PLAY:PASS:IF MAINCNT==30 THEN LOSE:S$=\"TITLE\"\nEND",
    "WHILE 1:ON STATE GOSUB @TITLE,@PLAY:VSYNC:WEND\n@TITLE:ACLS:IF BUTTON(2) THEN BGCLR:NEW_GAME:STATE=1\nRETURN\n\
     @PLAY:PASS:IF MAINCNT==30 THEN LOSE:STATE=0\nRETURN",
];

/// A game of that shape, some frames after its title.
fn state_machine(shape: &str) -> Game {
    let text = shape
        .replace("NEW_GAME", "X=0:SPEED=2:DASH=SPEED*K")
        .replace("PASS", "INC X,SPEED:BEEP 1:IF OVER THEN END\nBEEP 2")
        .replace(" LOSE:", " INC LOSSES:")
        .replace(":LOSE:", ":INC LOSSES:");
    let mut game = Game::new(&format!("VAR STATE,X,SPEED,DASH,LIVES,LOSSES,OVER,K=3\n{text}"));
    game.hold(A, 1).run(9);
    game
}

#[test]
fn a_change_of_scene_in_a_game_with_one_loop_is_set_up() {
    for shape in STATE_MACHINES {
        let mut game = state_machine(shape);
        let x = game.value("X");
        game.edit("SPEED=2", "SPEED=4").expect(&format!("SPEED==4 && DASH==12 && X=={x}"));
        game.run(3).edit("K=3", "K=5").expect("DASH==20");
        game.rewrite("main.prg", "OVER,", "OVER,FUEL,");
        game.rewrite("main.prg", "BEEP 1", "DEC FUEL:IF FUEL==0 THEN END\nBEEP 1");
        game.edit("X=0", "X=0:FUEL=500").expect("FUEL==500").run(30).expect("LOSSES==1");
        game.hold(A, 1).run(5).edit("SPEED=4", "SPEED=6").expect("DASH==30 && LOSSES==1");
    }
}

#[test]
fn a_new_flag_of_a_new_game_is_set_now() {
    for shape in STATE_MACHINES {
        let mut game = state_machine(shape);
        game.rewrite("main.prg", "OVER,", "OVER,ALIVE,");
        game.rewrite("main.prg", "BEEP 1", "IF X>999 THEN ALIVE=0\nIF !ALIVE THEN END\nBEEP 1");
        game.edit("X=0", "X=0:ALIVE=1").run(5).expect("ALIVE==1");
    }
}

#[test]
fn new_lines_in_a_death_that_is_over_wait_for_the_next() {
    // In one shape, the game is lost in a scene of its own, on the way to the title.
    for shape in STATE_MACHINES.into_iter().filter(|shape| !shape.contains("@LOSE")) {
        let mut game = state_machine(shape);
        game.run(30).hold(A, 1).run(5).expect("LOSSES==1");
        game.edit("INC LOSSES", "INC LOSSES,5").expect("LOSSES==1");
        game.edit("INC LOSSES", "OVER=1:GCLS #RED:INC LOSSES").run(5);
        game.edit("K=3", "K=5,UNUSED").expect("OVER==0 && GSPOIT(0,0)==0 && DASH==10");
    }
}

#[test]
fn what_a_pause_puts_aside_comes_back_after_it() {
    let paused_once = || {
        let mut game = Game::new(
            "SPEED=2:DIM F[1]:SPSET 0,0:SPOFS 0,100,100\nWHILE 1:ON STATE GOSUB @PLAY,@PAUSE:VSYNC:WEND\n\
            @PLAY:INC X,SPEED:IF MAINCNT MOD 20==5 THEN BEEP 1:STATE=1\nRETURN\n\
            @PAUSE:F[0]=0:IF MAINCNT MOD 20==9 THEN BEEP 2:STATE=0\nRETURN",
        );
        game.run(12);
        game
    };
    let mut game = paused_once();
    game.rewrite("main.prg", "BEEP 1", "BEEP 1:OLD=SPEED:SPEED=0:F[0]=1");
    game.edit("BEEP 2", "SPEED=OLD").expect("SPEED==2 && F[0]==0");
    game.edit("SPEED=2", "SPEED=4").expect("SPEED==4");
    game.run(12).expect("STATE==1").edit("SPEED=4", "SPEED=5").run(5).expect("SPEED==5");

    let mut game = paused_once();
    game.run(12).rewrite("main.prg", "BEEP 1", "BEEP 1:OLD=SPEED:SPEED=0");
    game.edit("BEEP 2", "SPEED=OLD").expect("SPEED==0").run(5).expect("SPEED==2");

    let mut game = paused_once();
    game.edit("BEEP 1", "BEEP 1:OLD=SPEED:SPEED=0:LIT=1:HOME=7").expect("SPEED==2 && LIT==0");
    game.edit("BEEP 2", "SPEED=OLD:K=HOME").expect("SPEED==2 && LIT==0 && K==7");

    let mut game = paused_once();
    game.edit("BEEP 1", "BEEP 1:SPOFS 0 OUT OX,OY:SPOFS 0,200,20:SPHIDE 0");
    game.edit("BEEP 2", "SPOFS 0,OX,OY:SPSHOW 0").edit("STATE=0", "SPOFS 0 OUT NOW,OY:STATE=0");
    game.expect("NOW==100");
}

#[test]
fn no_edit_to_the_ways_between_scenes_takes_the_game_out_of_its_scene() {
    for shape in STATE_MACHINES {
        for (old, new) in [
            ("GOSUB @TITLE,@PLAY", "GOSUB @TITLE,@PLAY,@TITLE"),
            (",@LOSE", ",@LOSE,@TITLE"),
            ("IF BUTTON(2) THEN", "IF BUTTON(2) THEN BEEP\nIF BUTTON(2) THEN"),
            ("SPEED*K:", "SPEED*K\nIF MAINCNT>0 THEN "),
            ("SPEED*K:", "SPEED*K:IF LIVES THEN "),
            ("K:STATE=1", "K:STATE=0"),
            ("K:STATE=1", "K"),
        ] {
            let mut game = state_machine(shape);
            if game.text().contains(old) {
                let x = game.value("X");
                game.try_edit(old, new).unwrap();
                game.run(5).expect(&format!("DASH==6 && X=={x}+10"));
            }
        }
    }
}

#[test]
fn set_up_is_still_found_after_the_call_that_leads_to_it_is_edited() {
    let mut game = state_machine(STATE_MACHINES[5]);
    game.edit("@TITLE,@PLAY", "@TITLE,@PLAY,@TITLE").edit("SPEED=2", "SPEED=4").expect("DASH==12");
    let mut game = Game::new("VAR K,X:PLAY 1\nDEF PLAY N:K=2:WHILE 1:INC X:VSYNC:WEND:END");
    game.edit("PLAY 1", "PLAY 2").edit("K=2", "K=3").expect("K==3 && X==3");
}

#[test]
fn a_flag_of_one_scene_or_a_timer_changes_no_scene() {
    let pass = "BEEP 1:BEEP 2:BEEP 3:BEEP 4:BEEP 5:BEEP 6";
    for play in [
        format!("WHILE 1:IF MAINCNT==2 THEN LIT=1:K=1\nIF LIT THEN BEEP 7\n{pass}:VSYNC:WEND"),
        format!("WHILE 1:INC T:IF T>5 THEN T=0:K=1\nIF T==3 THEN {pass}\nVSYNC:WEND"),
        format!(
            "@L:IF MAINCNT==2 THEN HIT=1:K=1\nIF HIT THEN @DIE\n{pass}:VSYNC:GOTO @L\n@DIE:HIT=0:GOTO @L"
        ),
    ] {
        Game::new(&play).run(9).edit("K=1", "K=2").expect("K==1");
    }
}

#[test]
fn an_edited_line_that_only_play_has_run_is_named() {
    let mut game = Game::new("WHILE 1\nIF T==0 THEN SP=2\nIF T==99 THEN K=2\nJ=2:INC T:VSYNC:WEND");
    assert_eq!(game.try_edit("SP=2", "SP=4").unwrap().not_run.unwrap().line(), 2);
    assert!(game.try_edit("SP=4", "SP=J*4").unwrap().not_run.is_some());
    for (old, new) in [("K=2", "K=4"), ("J=2", "J=4")] {
        assert!(game.try_edit(old, new).unwrap().not_run.is_none());
    }
}

#[test]
fn data_that_play_has_read_is_named_or_refused() {
    let text = "DIM M[6]\nWHILE 1:IF I<6 && MAINCNT MOD 2==0 THEN READ M[I]:INC I\n\
        IF BUTTON() THEN BEEP\nVSYNC:WEND\nDATA 1,2,3,4,5,6";
    for frames in [3, 20] {
        let refusal = Game::new(text).run(frames).refusal("1,2,3,4,5,6", "9,2,3,4,5,9");
        assert!(matches!(refusal, egao::live::Refusal::TableHalfRead(_)), "{refusal:?}");
        let mut game = Game::new(text);
        assert!(game.run(frames).try_edit("1,2", "9,2").unwrap().has_spent_data);
        assert!(!game.try_edit("5,6", "5,9").unwrap().has_spent_data);
        game.run(20).expect("M[0]==1 && M[5]==9");
    }
}

const DYING: &str = "VAR OVER,SHIELD,K,X:DIM LOG[0]\n\
    WHILE !OVER:IF MAINCNT MOD 4==3 THEN BGCLR:X=5:BEEP\nIF SHIELD>0 THEN DEC SHIELD\nVSYNC:WEND";

#[test]
fn an_event_that_is_added_to_a_loading_branch_waits_for_its_next_run() {
    for (line, now, later) in [
        ("OVER=1", "OVER==0", "OVER"),
        ("SHIELD=60", "SHIELD==0", "SHIELD>50"),
        ("PUSH LOG,7", "LEN(LOG)==0", "LEN(LOG)==1"),
    ] {
        for frames in [3, 11] {
            let mut game = Game::new(DYING);
            let applied = game.run(frames).try_edit("BEEP", line).unwrap();
            assert!(applied.not_run.is_some() || line.starts_with("PUSH"), "{applied:?}");
            assert!(game.expect(now).run(4).machine().evaluate(later).unwrap().is_true, "{line}");
        }
    }
}

#[test]
fn set_up_that_is_added_to_a_loading_branch_is_done_now() {
    let mut game = Game::new(DYING);
    game.run(11).edit("BEEP", "K=2:BEEP").expect("K==2");
    game.rewrite("main.prg", "VSYNC", "DEC AMMO:VSYNC").edit("BEEP", "AMMO=9").expect("AMMO==9");
    game.edit("X=5", "X=5:DIM FOES[0]:PUSH FOES,1").expect("LEN(FOES)==1");
}

#[test]
fn looking_a_template_up_loads_no_scene() {
    let text = "WHILE 1:IF MAINCNT==1 THEN SPDEF 0 OUT U,V:K=1\nVSYNC:WEND";
    Game::new(text).edit("K=1", "K=2").expect("K==1");
}

#[test]
fn the_first_level_can_be_chosen_only_until_a_level_has_begun() {
    for load in ["RESTORE \"@L\"+STR$(LEVEL):READ V", "L$=\"@L\"+STR$(LEVEL):BEGIN L$"] {
        let text = format!(
            "VAR V,LEVEL=1,LIVES=3\nREPEAT:VSYNC:UNTIL BUTTON(2)\n\
            WHILE 1:{load}\nREPEAT:VSYNC:UNTIL BUTTON(2):INC LEVEL:WEND\n\
            DEF BEGIN A$:RESTORE A$:READ V:IF 0 THEN DEC LIVES\nEND\n@L1:DATA 1\n@L2:DATA 2\n@L3:DATA 3"
        );
        let mut game = Game::new(&text);
        game.edit("LEVEL=1", "LEVEL=2").hold(A, 1).run(5).expect("V==2").edit("LIVES=3", "LIVES=5");
        let refusal = game.refusal("LEVEL=2", "LEVEL=3");
        assert!(matches!(refusal, egao::live::Refusal::AnotherScene(_)), "{refusal:?}");
    }
}

#[test]
fn a_loop_that_is_left_in_its_second_pass_was_play() {
    let text =
        "LIVES=3\n@NEW:X=0\nWHILE 1:INC T:IF T==2 THEN BREAK\nVSYNC:WEND\nDEC LIVES:GOTO @NEW";
    let mut game = Game::new(text);
    game.run(5).edit("DEC LIVES", "DEC LIVES,3").expect("LIVES==2");
    game.edit("DEC LIVES,3:", "").expect("LIVES==2").edit("X=0", "X=4").expect("X==4");
    Game::new(text).run(5).edit("DEC LIVES:", "").expect("LIVES==2");
}

#[test]
fn a_new_price_does_not_take_a_purchase_back() {
    let shop = "IF GOLD>=80 THEN DEC GOLD,80:HP=9";
    let text = format!("GOLD=100\n@S:REPEAT:VSYNC:UNTIL MAINCNT==4\n{shop}\nGOTO @S");
    let mut game = Game::new(&text);
    assert!(game.run(9).replace_all(&text.replace("80", "150")).unwrap().missed.is_some());
    game.expect("GOLD==20 && HP==9");
}
