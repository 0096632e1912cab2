//! Where the program goes on in the new text.

use egao::chips::controls::A;
use egao::live::Refusal;

use super::Game;

#[test]
fn a_new_subroutine_does_not_run() {
    let mut game = Game::new("LIVES=3\nWHILE 1\nGOSUB @DRAW\nWEND\n@DRAW\nVSYNC\nRETURN");
    game.edit("WEND\n", "WEND\n@DIE\nLIVES=0\nVSYNC\nRETURN\n").run(3).expect("LIVES==3");
}

#[test]
fn a_new_loop_or_wait_does_not_capture_the_game() {
    let over = "WHILE 1\nINC OVER\nVSYNC\nWEND\n";
    for (old, new) in [
        ("VSYNC\nWEND\n", format!("IF DEAD THEN BREAK\nVSYNC\nWEND\n{over}")),
        ("WHILE 1\n", format!("GOTO @PLAY\n@OVER\n{over}@PLAY\nWHILE 1\n")),
        ("WHILE 1\n", format!("IF DEAD THEN\n{over}ENDIF\nWHILE 1\n")),
        ("VSYNC\n", format!("IF DEAD THEN\n{over}ENDIF\nVSYNC\n")),
        ("VSYNC\n", format!("VSYNC\nIF DEAD THEN\n{over}ENDIF\n")),
        ("VSYNC\n", "IF DEAD THEN VSYNC:INC OVER\nVSYNC 1\n".into()),
        ("VSYNC\n", "IF DEAD THEN\nVSYNC\nINC OVER\nELSE\nVSYNC\nENDIF\n".into()),
        ("VSYNC\n", "IF DEAD THEN VSYNC:INC OVER ELSE VSYNC 1\n".into()),
        ("VSYNC\nWEND\n", "VSYNC\nWEND\nWHILE 1\nINC N\nINC OVER\nVSYNC\nWEND\n".into()),
        ("INC N\nVSYNC\nWEND\n", format!("N=N+1\nVSYNC\nWEND\n@OVER\n{over}")),
    ] {
        let mut game = Game::new("VAR OVER\nWHILE 1\nINC N\nVSYNC\nWEND\n");
        game.edit(old, &new).run(3).expect("N==6 && OVER==0");
    }
}

#[test]
fn an_endless_repeat_can_be_given_an_end_and_another_put_below_it() {
    let mut game = Game::new("REPEAT:INC X:VSYNC:UNTIL 0");
    game.edit("UNTIL 0", "UNTIL BUTTON()\nREPEAT:OVER=1:VSYNC:UNTIL 0");
    game.run(2).expect("X==5 && OVER==0");
}

#[test]
fn scenes_can_change_places() {
    let play = "@PLAY\nWHILE 1:MODE=1:VSYNC:WEND\n";
    let over = "@OVER\nWHILE 1:COLOR 3:MODE=2:VSYNC:WEND\n";
    let mut game = Game::new(&format!("GOTO @PLAY\n{play}{over}"));
    game.replace_all(&format!("GOTO @PLAY\n{over}{}", play.replace("=1", "=3"))).unwrap();
    game.run(2).expect("MODE==3");
}

#[test]
fn a_loop_can_be_rewritten_in_another_form_and_a_label_renamed() {
    let forms = [
        "WHILE 1\nINC N\nGOSUB @W\nWEND\n@W:VSYNC:RETURN",
        "REPEAT\nINC N\nGOSUB @W\nUNTIL 0\n@W:VSYNC:RETURN",
        "@L\nINC N\nGOSUB @W\nGOTO @L\n@W:VSYNC:RETURN",
        "@MAIN\nINC N\nGOSUB @REST\nGOTO @MAIN\n@REST:VSYNC:RETURN",
    ];
    let mut game = Game::new(forms[0]);
    for form in forms.iter().cycle().skip(1).take(4) {
        game.replace_all(form).unwrap();
        game.run(1);
    }
    game.expect("N==7");
}

#[test]
fn one_of_several_loops_that_are_alike_is_known_by_its_order() {
    let pause = "REPEAT:VSYNC:UNTIL BUTTON(2)\nINC N\n";
    let mut game = Game::new(&format!("A=1\n{}B=1\nWAIT 99", pause.repeat(4)));
    game.hold(1, 1).run(3).rewrite("main.prg", "A=1", "A=2").edit("B=1", "B=2");
    game.hold(1, 1).run(3).hold(1, 1).run(3).expect("B==0").hold(1, 1).expect("N==4 && B==2");
}

#[test]
fn pending_calls_keep_their_locals_and_half_finished_expressions() {
    let mut game = Game::new(
        "GOSUB @S\nWAIT 99:END\n@S\nX=100+F(5)\nRETURN\n\
         DEF F(N)\n VAR A$=\"AB\",I\n FOR I=1 TO N:VSYNC:NEXT\n RETURN I\nEND",
    );
    game.edit("VAR A$=\"AB\",I", "VAR NEW=1000\n VAR I,A$=\"AB\"");
    game.edit("RETURN I", "RETURN I+LEN(A$)/4+NEW").edit("WAIT 99", "Y=1\nWAIT 99");
    game.run(5).expect("X==1106.5 && Y==1");
}

#[test]
fn the_wait_itself_can_be_changed_or_moved() {
    let mut game = Game::new("WHILE 1\n X=X+2\n INC SCORE\n VSYNC\nWEND");
    game.edit("VSYNC", "VSYNC 2").run(4).expect("SCORE==5");
    game.edit(" X=X+2\n INC SCORE\n VSYNC 2", " WAIT\n X=X+2\n INC SCORE")
        .run(3)
        .expect("SCORE==7");
}

#[test]
fn the_read_position_follows_its_item() {
    let mut game = Game::new("WHILE 1:READ A:VSYNC:WEND\nDATA 1,2,3,4,5");
    game.edit("DATA 1,2,3,4", "DATA 0,0,1,2,3,40").run(1).expect("A==40");
}

#[test]
fn the_read_position_stays_under_its_label() {
    for first_read in ["RESTORE @B:READ V", "WHILE MAINCNT<2:RESTORE @B:READ V:VSYNC:WEND"] {
        let rest = "REPEAT:VSYNC:UNTIL BUTTON()\nREAD W:WAIT 99\n@A:DATA 1,2\n@B:DATA 10,20,30";
        for (old, new, expected) in [
            ("1,2\n", "1,2,10,99,98\n", "W==20"),
            ("10,20,30", "11,21,31", "W==21"),
            ("@A:DATA 1,2\n@B:DATA 10,20,30", "@B:DATA 10,20,30\n@A:DATA 1,2", "W==20"),
        ] {
            let mut game = Game::new(&format!("{first_read}\n{rest}"));
            game.run(3).edit(old, new).hold(1, 1).expect(expected);
        }
    }
}

#[test]
fn the_read_position_follows_set_up_that_reads_more() {
    let mut game = Game::new("READ A\nREPEAT:VSYNC:UNTIL BUTTON()\nREAD C:WAIT 99\nDATA 1,2,3");
    game.edit("READ A", "READ A,B").hold(1, 1).expect("B==2 && C==3");
}

#[test]
fn a_place_that_is_gone_or_in_doubt_leaves_the_old_code_running() {
    let waits = "WHILE 1\n X=X+F()\nWEND\nDEF F()\n VSYNC:RETURN 1\nEND";
    let plain = "WHILE 1\n INC X\n VSYNC\nWEND\n";
    let twins = "WHILE 1:A=1:VSYNC:WEND\nWHILE 1:B=1:VSYNC:WEND\n";
    let scenes = format!("{plain}@OVER\nWHILE 1:BEEP:VSYNC:WEND");
    for (text, old, new, line) in [
        (waits, "X+F()", "X-F()", 2),
        (waits, "DEF F()\n VSYNC:RETURN 1", "DEF F\n VSYNC", 5),
        (waits, "DEF F", "DEF G", 5),
        (plain, plain, "PRINT 1", 3),
        (plain, plain, "FOR I=0 TO 9:VSYNC:NEXT", 3),
        (plain, plain, twins, 3),
        (&scenes, plain, "", 3),
    ] {
        let mut game = Game::new(text);
        let outcome = game.try_edit(old, new);
        assert!(
            matches!(&outcome, Err(Refusal::PositionInDoubt(place)) if place.line() == line),
            "{outcome:?} for {new}"
        );
        game.run(1).expect("X>=3");
    }
}

#[test]
fn the_code_that_the_game_is_in_cannot_become_a_subroutine() {
    let menu = "@PLAY:IF MAINCNT==1 THEN GOTO @MENU\nVSYNC:GOTO @PLAY\n\
                @MENU:INC N:VSYNC:IF BUTTON() THEN GOTO @PLAY\nGOTO @MENU";
    for text in [menu.to_owned(), format!("GOSUB @PLAY:END\n{menu}")] {
        let mut game = Game::new(&text);
        game.rewrite(super::MAIN, "THEN GOTO @MENU", "THEN GOSUB @MENU");
        assert!(matches!(game.refusal("THEN GOTO @PLAY", "THEN RETURN"), Refusal::NeverCalled(_)));
    }
    let mut game = Game::new("WHILE !BUTTON():INC N:VSYNC:WEND");
    game.edit("N:VSYNC:WEND", "N:GOSUB @NEW:VSYNC:WEND\n@NEW:M=7:RETURN").run(1).expect("M==7");
}

#[test]
fn a_quiz_stays_on_its_question_when_others_come_and_go() {
    let row = |number: usize| format!("DATA {number},{number}0,{number}1\n");
    for read in ["READ Q,C[0],C[1]", "READ Q:FOR I=0 TO 1:READ C[I]:NEXT"] {
        let rows = String::from_iter((1..5).map(row));
        let quiz = format!("DIM C[2]\n@ASK:{read}\nREPEAT:VSYNC:UNTIL BUTTON(2):GOTO @ASK\n{rows}");
        for question in [2, 3] {
            let before = |number| (row(number), row(9) + &row(number));
            let above = String::from_iter((1..=question).map(row));
            let with_mend =
                (above.clone(), row(9) + &above.replace(&format!("{question}0,"), "77,"));
            for (old, new) in [before(1), before(question), (row(1), String::new()), with_mend] {
                let mut game = Game::new(&quiz);
                for _ in 1..question {
                    game.hold(A, 1).run(3);
                }
                let applied = game.try_edit(&old, &new).unwrap();
                assert!(applied.has_spent_data || old != row(question), "{applied:?}");
                game.expect(&format!("Q=={question}"));
                game.hold(A, 1).run(3).expect(&format!("Q=={question}+1"));
            }
        }
    }
}

#[test]
fn a_schedule_goes_on_when_rows_whose_time_has_passed_come_and_go() {
    let text = "READ T,K$\nWHILE 1:IF MAINCNT==T THEN INC S$,K$:READ T,K$\nVSYNC:WEND\n\
                DATA 1,\"A\"\nDATA 10,\"B\"\nDATA 12,\"C\"\nDATA -1,\"\"";
    for (old, new) in [
        ("DATA 1,", "DATA 0,\"X\"\nDATA 1,"),
        ("DATA 1,\"A\"\n", ""),
        ("DATA 10,", "DATA 2,\"X\"\nDATA 10,"),
    ] {
        let mut game = Game::new(text);
        game.run(2).try_edit(old, new).unwrap();
        game.run(20).expect("S$==\"ABC\"");
    }
}

#[test]
fn records_above_the_present_one_cannot_change_together_with_their_count() {
    let wait = "READ Q:REPEAT:VSYNC:UNTIL BUTTON(2)";
    for quiz in [
        format!("FOR I=1 TO 4:{wait}:NEXT\nDATA 1,2,3,9"),
        format!("N=4:FOR I=1 TO N:{wait}:NEXT\nDATA 1,2,3,9"),
        format!("@ASK:{wait}:INC I:IF I<4 THEN @ASK\nDATA 1,2,3,9"),
    ] {
        for presses in [1, 2] {
            let played = || {
                let mut game = Game::new(&quiz);
                (0..presses).for_each(|_| _ = game.hold(A, 1).run(3));
                game.rewrite(super::MAIN, "4", "5");
                game
            };
            let refusal = played().refusal("DATA ", "DATA 8,");
            assert!(matches!(refusal, Refusal::RecordsMiscounted(_)), "{refusal:?}");
            played().edit(",9", ",9,8").expect(&format!("Q=={presses}+1"));
        }
    }
}

#[test]
fn the_parameters_of_the_running_def_keep_their_values_in_another_order() {
    let text = "GAME 9,1\nDEF GAME HP,SP:DEC HP:WHILE 1:DEC HP:H=HP:S=SP:VSYNC:WEND:END";
    let mut game = Game::new(&format!("VAR H,S\n{text}"));
    game.rewrite(super::MAIN, "9,1", "1,9").edit("HP,SP", "SP,HP").run(1).expect("H==4 && S==1");
}
