//! Variables and arrays: what set-up now gives them, and what the game has done to them since.

use super::{Game, IDLE, variables};

const GAME: &str =
    "VAR SPEED=2,SCORE=0\nDIM CELLS[4]\nCLS\nWHILE 1\n X=X+SPEED\n INC SCORE\n VSYNC\nWEND";

#[test]
fn a_changed_initialiser_is_applied_and_the_score_is_kept() {
    let mut game = Game::new(GAME);
    let applied = game.try_edit("SPEED=2", "SPEED=4").unwrap();
    assert_eq!((applied.changed, applied.kept), (variables(&["SPEED"]), vec![]));
    game.run(1).expect("X==10 && SCORE==4");
}

#[test]
fn the_first_pass_of_the_loop_is_no_set_up() {
    let mut game = Game::new("SPEED=2\nWHILE 1:X=X+SPEED:IF !Y THEN Y=7\nVSYNC 60:WEND");
    game.edit("SPEED=2", "SPEED=4").edit("Y=7", "Y=8").expect("X==2 && Y==7");
    game.run(200).edit("Y=8", "Y=9").expect("Y==7");
}

#[test]
fn set_up_is_run_in_its_own_time_and_order() {
    let loop_ = "WHILE 1:INC X:IF MAINCNT<2 THEN SCORE=70\nVSYNC:WEND";
    for (set_up, old, new, expected) in [
        ("X=100:GOAL=X+10", "X+10", "X+20", "GOAL==120 && X==103"),
        ("BEST=0:IF 1 THEN BEST=900", "BEST=0", "BEST=100", "BEST==900"),
        ("A=1:INC A,10", "A=1", "A=2", "A==12"),
        ("SIZE=8:AREA=SIZE*SIZE", "SIZE=8", "SIZE=10", "AREA==100 && SCORE==70"),
        ("MODE=1:IF 0 THEN MODE=2", "MODE=2", "MODE=8", "MODE==1"),
        ("MODE=1:IF 0 THEN MODE=2", "IF 0", "IF 1", "MODE==2"),
        ("A=1:B=2", ":B=2", ":B=B", "B==0"),
        ("A=F(2)\nDEF F(N):RETURN N*2:END", "N*2", "N*5", "A==10"),
        ("FOR I=1 TO 3:INC SUM,I:NEXT", "TO 3", "TO 4", "SUM==10"),
        ("T$=\"AB\":U$=T$+\"!\"", "AB", "XYZ", "U$==\"XYZ!\""),
        ("IF A THEN\nB=1\nENDIF\nC=2", "ENDIF\nC=2", "C=2\nENDIF", "C==0"),
        ("IF CHKCALL(\"F\") THEN A=1", "IF CHK", "DEF F:END\nIF CHK", "A==1"),
    ] {
        Game::new(&format!("{set_up}\n{loop_}")).edit(old, new).expect(expected);
    }
}

#[test]
fn set_up_can_be_added_to_a_program_that_had_none() {
    for text in ["WHILE 1:VSYNC:WEND", "@L:VSYNC:GOTO @L", "REPEAT:VSYNC:UNTIL 0"] {
        Game::new(text).edit(text, &format!("DIM A[3]:K=5\n{text}")).expect("LEN(A)+K==8");
    }
}

#[test]
fn an_edited_assignment_overrides_the_game_but_what_is_derived_from_it_does_not() {
    let mut game = Game::new("VAR SIZE=8,X=SIZE*2,Y=5\nWHILE 1:INC X:INC Y:VSYNC:WEND");
    let applied = game.try_edit("SIZE=8", "SIZE=9").unwrap();
    assert_eq!((applied.changed, applied.kept), (variables(&["SIZE"]), variables(&["X"])));
    game.expect("X==19").edit("Y=5", "Y=50").expect("X==19 && Y==50");
}

#[test]
fn an_edited_assignment_overrides_the_game_though_the_loop_has_a_copy_of_it() {
    for other in ["X=100", "X=200"] {
        let text = format!("X=100\nWHILE 1:INC X:IF X>400 THEN {other}\nBEEP 1:VSYNC:WEND");
        Game::new(&text).edit("X=100", "X=200").expect("X==200");
    }
    let mut game = Game::new("X=100\nWHILE 1:INC X:IF X>400 THEN X=100\nBEEP 1:VSYNC:WEND");
    game.rewrite("main.prg", "BEEP 1", "BEEP 2").edit("X=100", "X=200").expect("X==200");
}

#[test]
fn an_assignment_that_can_run_again_does_not_override_the_game() {
    let mut game =
        Game::new("@AGAIN\nSPEED=2:LIVES=9\nWHILE LIVES:DEC LIVES:VSYNC:WEND\nGOTO @AGAIN");
    game.edit("SPEED=2:LIVES=9", "SPEED=3:LIVES=50").expect("SPEED==3 && LIVES==6");
}

#[test]
fn spelling_out_a_variables_first_value_keeps_its_present_one() {
    Game::new(&GAME.replace("SCORE=0", "SCORE")).edit("SCORE", "SCORE=0").expect("SCORE==3");
}

#[test]
fn an_initialiser_added_after_the_first_use_is_carried_out() {
    let mut game = Game::new(GAME);
    game.edit("X+SPEED", "X+WIND").edit("CLS", "CLS:WIND=5").run(1).expect("X==11");
}

#[test]
fn edits_build_on_each_other_and_can_be_undone() {
    let mut game = Game::new(&format!("A=1:B=A*2:C=B+1\n{IDLE}"));
    game.edit("A=1", "A=5").run(2).edit("VSYNC", "VSYNC 1").edit("A*2", "A*3").expect("C==16");
    game.edit("A=5", "A=1").expect("C==4").edit("A*3", "A*2").expect("B==2 && C==3");
}

#[test]
fn the_locals_of_a_running_def_are_merged() {
    let mut game = Game::new(
        "GOSUB @INIT\nPLAY 3:END\n@INIT:A=1:RETURN\n\
         DEF PLAY N\n VAR B=10,C=N*2\n WHILE 1:A=A+B:D=C+N:VSYNC:WEND\nEND\n"
            .replace("GOSUB", "VAR A,D:GOSUB")
            .as_str(),
    );
    game.edit("B=10", "B=20").run(1).expect("A==51");
    game.edit("A=1:", "A=7:").expect("A==7");
    game.edit("PLAY 3", "PLAY 0.5").run(1).expect("D==1.5");
}

#[test]
fn a_counter_that_set_up_shares_with_a_running_loop_is_left_alone() {
    let text = "FOR I=0 TO 1:NEXT\nWHILE 1:FOR I=0 TO 9:VSYNC:NEXT:WEND";
    Game::new(text).expect("I==2").edit("TO 1:", "TO 7:").expect("I==2");
}

#[test]
fn random_numbers_in_set_up_are_those_that_were_drawn_then() {
    let text = "A=RND(1000):B=RND(1000)+1\nWHILE 1:C=RND(1000):VSYNC:WEND";
    let [mut edited, mut untouched] = [text; 2].map(Game::new);
    edited.edit("+1", "+2").run(5);
    let [a, b, c] = ["A", "B", "C"].map(|name| untouched.run(0).value(name));
    edited.expect(&format!("A=={a} && B=={b}+1 && C!={c}"));
    assert_eq!(edited.value("C"), untouched.run(5).value("C"));
}

#[test]
fn a_table_follows_its_data_except_where_the_game_changed_it() {
    let mut game =
        Game::new("DIM HP[3]:COPY HP,@HP\nWHILE 1:HP[0]=1:VSYNC:WEND\n@HP:DATA 10,20,30");
    let applied = game.try_edit("10,20", "15,25").unwrap();
    assert_eq!((applied.changed, applied.kept), (variables(&["HP"]), variables(&["HP"])));
    game.expect("HP[0]==1 && HP[1]==25 && HP[2]==30");
}

#[test]
fn a_resized_array_keeps_the_games_elements_at_their_subscripts() {
    let text =
        "W=2:DIM M[2,W],N$[W]:FILL M,5\nWHILE 1:IF !MAINCNT THEN M[1,1]=9:N$[1]=\"A\"\nVSYNC:WEND";
    let mut game = Game::new(text);
    game.edit("W=2", "W=3")
        .expect("LEN(M)==6 && M[1,1]==9 && M[1,0]==5 && M[1,2]==5 && N$[1]==\"A\"");
    game.edit("W=3", "W=1").expect("LEN(M)==2 && M[1,0]==5 && LEN(N$)==1");
}

#[test]
fn an_array_that_the_game_has_shifted_is_kept() {
    let text = "DIM Q[3]:COPY Q,@Q\nWHILE 1:IF !MAINCNT THEN A=SHIFT(Q)\nVSYNC:WEND\n@Q:DATA 1,2,2";
    Game::new(text).edit("1,2,2", "1,7,2").expect("LEN(Q)==2 && Q[0]==2 && Q[1]==2");
    let pushing = text.replace("A=SHIFT(Q)", "PUSH Q,4");
    Game::new(&pushing).edit("1,2,2", "1,7,2").expect("LEN(Q)==4 && Q[1]==7");
}

const LEVELS: &str = "DIM NOW[0],ONE[2],TWO[2]:COPY ONE,@A:COPY TWO,@B:NOW=ONE\n\
    WHILE 1:IF MAINCNT==9 THEN NOW=TWO\nVSYNC:WEND\n@A:DATA 1,0\n@B:DATA 2,0";

#[test]
fn arrays_that_are_shared_stay_shared() {
    let mut game = Game::new(LEVELS);
    game.edit("1,0", "1,5").timeline.execute("ONE[0]=8").unwrap();
    game.expect("NOW[0]==8 && NOW[1]==5");
    game.edit("NOW=ONE", "NOW=TWO").timeline.execute("TWO[0]=6").unwrap();
    game.expect("NOW[0]==6 && ONE[0]==8 && ONE[1]==5");
}

#[test]
fn an_edit_follows_the_array_and_not_the_variable_that_used_to_hold_it() {
    let mut game = Game::new(LEVELS);
    game.run(10).edit("1,0", "1,5").expect("ONE[1]==5 && TWO[1]==0 && NOW[1]==0");
    game.edit("2,0", "2,7").expect("ONE[1]==5 && NOW[1]==7");
}

#[test]
fn strings_that_are_shared_stay_shared() {
    let mut game = Game::new(&format!("A$=\"X\":B$=A$\n{IDLE}"));
    game.edit("\"X\"", "\"Y\"").timeline.execute("INC A$,\"!\"").unwrap();
    game.expect("B$==\"Y!\"");
}

#[test]
fn merging_leaks_no_memory() {
    let text = format!("DIM A$[3],B[4]:A$[1]=\"ONE\":C$=A$[1]\n{IDLE}");
    let mut game = Game::new(&text);
    let free = game.value("FREEMEM");
    game.replace_all(&format!("DIM A$[9],B[2,2],D[5]:A$[1]=\"THREE\":C$=A$[1]\n{IDLE}")).unwrap();
    game.expect("LEN(A$)==9 && B[1,1]==0 && C$==\"THREE\"").replace_all(&text).unwrap();
    assert_eq!(game.value("FREEMEM"), free);
}

#[test]
fn variables_follow_a_change_of_type() {
    let mut game = Game::new(&format!("DIM OLD[2]:OLD[1]=1.5:H=2.75\n{GAME}"));
    game.edit("DIM OLD", "OPTION DEFINT\nDIM OLD").run(1).expect("H+OLD[1]==3 && SCORE==4");
}

#[test]
fn what_was_set_at_the_prompt_counts_as_the_games() {
    let mut game = Game::new(&format!("A=1:B=A:C=A\n{IDLE}"));
    game.timeline.execute("B=4").unwrap();
    game.run(1).edit("A=1", "A=2").expect("B==4 && C==2");
    game.timeline.execute("RUN").unwrap();
    game.run(2).edit("A=2", "A=3").expect("B==3");
}

#[test]
fn a_library_in_another_slot_is_merged_too() {
    let library = "VAR N,BY=1\nCOMMON DEF TICK:INC N,BY:VSYNC:END";
    let files =
        [("lib.prg", library.as_bytes()), ("more.prg", b"VAR K=7\nCOMMON DEF F():RETURN K:END")];
    let mut game = Game::with_files("EXEC \"PRG1:LIB\"\nWHILE 1:TICK:WEND", &files);
    game.rewrite("lib.prg", "BY=1", "BY=10").save().unwrap();
    game.run(1).expect("VAR(\"1:N\")==13");
    game.edit("WHILE 1:", "EXEC \"PRG2:MORE\"\nWHILE 1:A=F():").run(2).expect("A==7");
    game.rewrite("more.prg", "K=7", "K=8").save().unwrap();
    game.run(1).expect("A==8");
}

#[test]
fn a_program_that_a_menu_started_in_its_own_slot_is_merged() {
    let played = format!("A=1:B=A*2\n{IDLE}");
    let menu = "A=5\nREPEAT:VSYNC:UNTIL MAINCNT>5\nEXEC \"GAME\"";
    let mut game = Game::with_files(menu, &[("game.prg", played.as_bytes())]);
    game.run(10).rewrite("game.prg", "A=1", "A=3").save().unwrap();
    game.expect("B==6").edit("A=5", "A=9").expect("A==3");
}

#[test]
fn one_more_random_number_in_set_up_moves_nothing_else() {
    for (title, draw) in
        [("", "RND(99999)"), ("", "PICK()"), ("REPEAT:VSYNC:UNTIL MAINCNT>1", "RNDF()")]
    {
        let set_up =
            format!("N=2:DIM X[9]\n{title}\nFOR I=0 TO N:X[I]={draw}:NEXT\nA={draw}:B={draw}");
        let mut game = Game::new(&format!("{set_up}\n{IDLE}\nDEF PICK():RETURN RND(99999):END"));
        let values = |game: &Game| ["A", "B", "X[0]", "X[2]"].map(|name| game.value(name));
        let before = values(game.run(3));
        game.edit("A=", &format!("C={draw}:A=")).expect("C>0 && C!=A");
        let drawn = game.value("C");
        game.edit("N=2", "N=4").expect("X[4]>0 && X[3]!=A && X[3]!=C");
        game.edit("VSYNC:WEND", "VSYNC 1:WEND").edit("N=4", "N=3");
        assert_eq!((values(&game), game.value("C")), (before, drawn));
    }
}

#[test]
fn a_series_with_a_given_seed_draws_what_a_fresh_run_would() {
    let mut game = Game::new(&format!("RANDOMIZE 0,5:A=RND(99999)\n{IDLE}"));
    for (old, new) in [("0,5", "0,6"), ("A=", "C=RND(9):A=")] {
        assert_eq!(game.edit(old, new).value("A"), Game::new(&game.text()).value("A"));
    }
}

#[test]
fn a_longer_or_shorter_intro_leaves_the_times_that_set_up_noted() {
    let set_up = "BOOT=MAINCNT\nWAIT 20\nT0=MAINCNT:MS=MILLISEC DIV 100:LIMIT=T0+600\nWAIT 5";
    let mut game = Game::new(&format!("{set_up}\n{IDLE}"));
    game.run(40).edit("WAIT 20", "WAIT 200").expect("BOOT==0 && T0==20 && MS==3 && LIMIT==620");
    game.edit("+600", "+900").expect("BOOT==0 && T0==20 && LIMIT==920");
    game.edit("WAIT 200", "WAIT 2").expect("BOOT==0 && T0==20 && LIMIT==920 && MAINCNT==43");
}

#[test]
fn a_number_that_set_up_never_reads_is_changed_without_running_it_again() {
    let pieces = |set_up: &str| {
        let mut game = Game::new(&format!("VAR A=1,N%=2\n{set_up}\nWAIT 300\n{IDLE}"));
        game.run(400).edit("N%=2", "N%=3.5").expect("N%==3");
        let cart = game.rewrite("main.prg", "A=1", "A=2").cart();
        game.timeline.start_edit(&cart, egao::replay::Placement::Add);
        let pieces = (0..).take_while(|_| game.timeline.continue_edit().is_none()).count();
        (pieces > 300, game.expect("A==2").edit("A=2", "A=3").value("B"))
    };
    assert_eq!(pieces("B=7"), (false, "7".into()));
    for set_up in ["B=A*2", "B=VAR(\"A\")*2", "B=F()\nDEF F():RETURN A*2:END"] {
        assert_eq!(pieces(set_up), (true, "6".into()));
    }
}

#[test]
fn a_number_is_handed_on_through_set_up_that_only_a_later_edit_makes_read_it() {
    let mut game = Game::new(
        "SPEED=2:SIZE=1\nREPEAT:VSYNC:UNTIL MAINCNT==4\nAREA=SIZE*SIZE\nREPEAT:VSYNC:UNTIL MAINCNT==8\n\
        DASH=1\nWHILE 1:INC X,SPEED:VSYNC:WEND",
    );
    game.run(9).edit("SPEED=2", "SPEED=3").edit("SPEED=3", "SPEED=4").expect("SPEED==4");
    game.edit("SIZE=1", "SIZE=5").expect("AREA==25");
    game.edit("DASH=1", "DASH=SPEED+AREA").expect("DASH==29 && SPEED==4 && X==8");
}

#[test]
fn a_line_that_is_commented_out_and_put_back_leaves_the_games_value() {
    let mut game = Game::new("X=10\nWHILE 1:INC X:VSYNC:WEND");
    game.edit("X=10", "'X=10").expect("X==13").edit("'X=10", "X=10").expect("X==13");
}

#[test]
fn random_numbers_survive_the_rewording_of_their_statement() {
    let line = "M[I]=RND(900)*1000+RND(800)";
    for (reworded, below) in [
        ("N=900:M[I]=RND(N)*1000+RND(800)", ""),
        ("C=RND(5):M[I]=RND(900)*1000+RND(800)+0", ""),
        ("ROLL", "DEF ROLL:M[I]=RND(900)*1000+RND(800):END"),
        ("GOSUB @ROLL", "@ROLL:M[I]=RND(900)*1000+RND(800):RETURN"),
    ] {
        let text = format!("DIM M[3]:FOR I=0 TO 2:{line}:NEXT:Z=RND(999)\n{IDLE}\n");
        let mut game = Game::new(&text);
        let values = |game: &Game| ["M[0]", "M[2]", "Z"].map(|name| game.value(name));
        let before = values(&game);
        game.replace_all(&(text.replace(line, reworded) + below)).unwrap();
        assert_eq!(values(&game), before, "{reworded}");
    }
    let line = "SPOFS I,RND(400),RND(240)";
    for split in ["X=RND(400):Y=RND(240):SPOFS I,X,Y", "X=RND(400):SPOFS I,X,RND(240)"] {
        let mut game = Game::new(&format!("FOR I=0 TO 2:SPSET I,0:{line}:NEXT\n{IDLE}"));
        let changed = game.try_edit(line, split).unwrap().changed;
        assert!(
            changed.iter().all(|it| matches!(it, egao::live::Part::Variable(_))),
            "{changed:?}"
        );
    }
}

#[test]
fn strings_that_set_up_no_longer_shares_are_parted() {
    let text = "DIM R$[2]:E$=\"..\":R$[0]=E$:R$[1]=E$:T$=E$\n\
                WHILE 1:IF MAINCNT==9 THEN R$[0][0]=\"X\":T$[1]=\"Y\"\nVSYNC:WEND";
    let mut game = Game::new(text);
    game.edit("R$[0]=E$", "R$[0]=\".\"*2").edit("T$=E$", "T$=E$+\"\"").run(9);
    game.expect("R$[0]==\"X.\" && R$[1]==\"..\" && T$==\".Y\"");
}

#[test]
fn a_value_stays_the_games_although_one_save_makes_set_up_agree_with_it() {
    let text = "GOSUB @NEW\nWHILE 1:IF MAINCNT==1 THEN DEC HP,2\nIF BUTTON() THEN GOSUB @NEW\n\
                VSYNC:WEND\n@NEW:HP=5:RETURN";
    let mut game = Game::new(text);
    game.edit("HP=5", "HP=3").run(1).edit("VSYNC", "VSYNC 1").run(1);
    assert_eq!(game.try_edit("HP=3", "HP=5").unwrap().kept, variables(&["HP"]));
    game.expect("HP==3").hold(egao::chips::controls::A, 1).run(2);
    game.edit("HP=5", "HP=7").expect("HP==7");
}

#[test]
fn a_copy_of_a_random_line_above_it_does_not_take_its_numbers() {
    for (line, rest) in [("IF RND(2) THEN", "M=M+(1<<I)"), ("GOSUB @ROLL:", "INC M,R")] {
        let text = format!("FOR I=0 TO 19\n{line} {rest}\nNEXT\n{IDLE}\n@ROLL:R=RND(999):RETURN");
        let mut game = Game::new(&text);
        let before = game.value("M");
        game.edit(line, &format!("{line} INC C\n{line}")).expect(&format!("M=={before} && C>0"));
    }
}

#[test]
fn a_count_outlasts_the_commenting_out_of_its_line() {
    let text = "WHILE 1\nINC SCORE,2\nVSYNC:WEND";
    let mut game = Game::new(text);
    game.edit("INC", "'INC").run(2).edit("VSYNC", "VSYNC 1").edit("'INC", "INC").expect("SCORE==6");

    let mut game = Game::new(text);
    game.edit("INC", "'INC").edit("'INC SCORE,2", "DEC SCORE").expect("SCORE==0");
}
