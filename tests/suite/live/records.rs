//! Records, whose parts belong together: the rows of parallel arrays, and sprites.

use egao::live::{Clash, Part, Refusal};

use super::Game;
use super::meanings::game;

#[track_caller]
pub fn clash(mut game: Game, old: &str, new: &str) -> Clash {
    match game.refusal(old, new) {
        Refusal::Clash(clash) => clash,
        other => panic!("{other:?} in\n{}", game.text()),
    }
}

const FOES: &str = "DIM X[9],E[9,2],F[18],OWNER[2]\nDATA 3, 10,20,30\nREAD N\n\
    FOR I=0 TO N-1:READ X[I]:E[I,1]=X[I]:F[I*2+1]=X[I]:NEXT\nDEF SHOW K:?X[K]:END";

#[test]
fn a_record_whose_number_the_game_holds_cannot_be_moved() {
    for (once, always) in [
        ("TARGET=1", "?X[TARGET]"),
        ("TARGET=1", "?E[TARGET,1]"),
        ("TARGET=1", "?F[TARGET*2+1]"),
        ("TARGET=1", "SHOW TARGET"),
        ("TARGET=1", "J=TARGET:?X[J]"),
        ("INC TARGET", "?X[TARGET]"),
        ("OWNER[0]=1", "?X[OWNER[0]]"),
    ] {
        let played = || game(FOES, once, always);
        for new in ["4, 5,10,20,30", "2, 20,30"] {
            assert!(matches!(clash(played(), "3, 10,20,30", new), Clash::NumberHeld(_)));
        }
        played().edit("10,20,30", "10,25,30").edit("3, 10,25,30", "4, 10,25,30,40");
    }
}

#[test]
fn a_subscript_that_is_worked_out_anew_holds_no_record() {
    for always in ["J=MAINCNT MOD 3:?X[J]", "FOR J=0 TO N-1:SHOW J:NEXT", "J=(J+1) MOD 2+1:?X[J]"] {
        game(FOES, "BEEP", always).edit("10,20,30", "30,10,20").expect("X[0]==30 && X[2]==20");
    }
    game(FOES, "ROW=1:COLUMN=1", "?E[ROW,COLUMN]").edit("3, 10,", "4, 5,10,").expect("E[1,1]==10");
}

const PUSHED: &str = "DIM X[0],HP[0]\nADD 10,3:ADD 20,3\nDEF ADD A,B:PUSH X,A:PUSH HP,B:END";

#[test]
fn arrays_that_grow_together_keep_one_length() {
    let played = || game(PUSHED, "PUSH X,30:PUSH HP,3", "BEEP");
    assert!(matches!(clash(played(), "ADD 20,3", "ADD 20,3:ADD 25,3"), Clash::CountChanged(_)));
    let mut widened = played();
    widened.rewrite("main.prg", "HP[0]", "HP[0],AGE[0]");
    assert_eq!(clash(widened, "HP,B:", "HP,B:PUSH AGE,0:"), Clash::CountChanged("AGE".into()));
    played().edit("ADD 20,3", "ADD 20,5").expect("LEN(HP)==3 && HP[1]==5 && HP[2]==3");
}

#[test]
fn no_column_takes_an_edit_after_the_game_has_shifted_the_rows() {
    let mut shifted = game(PUSHED, "A=SHIFT(X):A=SHIFT(HP)", "BEEP");
    assert_eq!(shifted.try_edit("ADD 10,3", "ADD 10,9").unwrap().kept, super::variables(&["HP"]));
    shifted.expect("X[0]==20 && HP[0]==3");
    let queue = "DIM Q[0]:PUSH Q,10:PUSH Q,10:PUSH Q,10";
    game(queue, "A=SHIFT(Q)", "BEEP").edit("Q,10", "Q,99").expect("Q[0]==10");
}

#[test]
fn what_the_game_has_pushed_stays_after_what_set_up_pushes() {
    let played = |always| game("DIM B[0]:PUSH B,1:PUSH B,2", "PUSH B,77:LAST=2", always);
    played("BEEP").edit("B,2", "B,2:PUSH B,3").expect("LEN(B)==4 && B[2]==3 && B[3]==77");
    played("BEEP").edit(":PUSH B,2", "").expect("LEN(B)==2 && B[1]==77");
    assert_eq!(clash(played("?B[LAST]"), "B,2", "B,2:PUSH B,3"), Clash::NumberHeld("LAST".into()));
}

#[test]
fn a_queue_that_has_moved_on_keeps_its_length() {
    let mut snake = game("DIM B[0]:PUSH B,1:PUSH B,2", "PUSH B,7:TAIL=SHIFT(B)", "BEEP");
    snake.edit("B,2", "B,2:PUSH B,3").expect("LEN(B)==2 && B[0]==2 && B[1]==7");
}

const SCORES: &str = "DIM S[4],N$[4]\nFOR I=0 TO 3:READ N$[I],S[I]:NEXT\n\
    DATA \"A\",100,\"B\",100,\"C\",50,\"D\",10\nDEF RANK LIST:RSORT LIST:END";

#[test]
fn an_edit_is_kept_from_a_row_that_an_equal_one_may_have_displaced() {
    for once in [
        "S[2]=999:RANK S:N$[1]=\"A\"",
        "SWAP S[0],S[1]:SWAP N$[0],N$[1]",
        "FOR J=2 TO 1 STEP -1:S[J]=S[J-1]:N$[J]=N$[J-1]:NEXT:S[0]=999",
        "FOR J=2 TO 1 STEP -1:Q=S[J-1]:S[J]=Q:Q$=N$[J-1]:N$[J]=Q$:NEXT:S[0]=999",
        "DIM OLD$[0]:COPY OLD$,N$:N$[0]=OLD$[1]:N$[1]=OLD$[0]",
        "COPY S,1,S,0,2:COPY N$,1,N$,0,2:S[0]=999",
    ] {
        let mut game = game(SCORES, once, "BEEP");
        let applied = game.try_edit("\"B\",100", "\"B\",80").unwrap();
        assert_eq!(applied.kept, super::variables(&["S"]), "{once}");
        game.expect("S[1]==100").edit("\"D\",10", "\"D\",20").expect("S[3]==20");
    }
}

#[test]
fn a_board_on_which_pieces_have_moved_takes_edits_to_its_other_cells() {
    let mut board = game("DIM M[6]:COPY M,@M\n@M:DATA 1,2,0,0,0,1", "SWAP M[1],M[2]", "BEEP");
    board.edit("0,0,1", "0,1,0").expect("M[2]==2 && M[4]==1 && M[5]==0");
}

#[test]
fn arrays_that_the_game_has_exchanged_take_no_edit() {
    let set_up = "DIM A[2],B[2],T[0]:A[0]=1:B[0]=1";
    for exchange in ["SWAP A,B", "T=A:A=B:B=T"] {
        let mut swapped = game(set_up, exchange, "BEEP");
        assert_eq!(swapped.try_edit("A[0]=1", "A[0]=5").unwrap().kept, super::variables(&["A"]));
        swapped.expect("A[0]==1 && B[0]==1");
        game(set_up, &format!("IF NEVER THEN {exchange}"), "BEEP")
            .edit("A[0]=1", "A[0]=5")
            .expect("A[0]==5");
    }
}

const SLOTS: &str = "DIM X[4],Y[4]\nPUT 0,10,11:PUT 1,20,21\nDEF PUT K,A,B:X[K]=A:Y[K]=B:END";

#[test]
fn a_record_is_added_or_removed_whole() {
    game(SLOTS, "X[2]=7", "BEEP").edit("20,21", "20,21:PUT 2,30,31").expect("X[2]==7 && Y[2]==0");
    game(SLOTS, "X[1]=25", "BEEP").edit(":PUT 1,20,21", "").expect("X[1]==0 && Y[1]==0");
}

#[test]
fn a_table_cannot_take_a_new_count_from_both_the_edit_and_the_game() {
    let played = game(FOES, "DEC N", "FOR I=0 TO N-1:?X[I]:NEXT");
    assert_eq!(clash(played, "3, 10,20,30", "4, 10,20,30,40"), Clash::CountChanged("N".into()));
}

#[test]
fn a_count_of_what_is_left_takes_in_what_the_edit_adds_and_removes() {
    let set_up =
        "DIM M[4]:COINS=0\nFOR I=0 TO 3:READ M[I]:IF M[I] THEN INC COINS\nNEXT\nDATA 7,7,0,0";
    let played = || game(set_up, "M[0]=0:DEC COINS", "BEEP");
    played()
        .edit("7,7,0,0", "7,7,0,7")
        .expect("COINS==2")
        .edit("7,0,7", "7,7,7")
        .expect("COINS==3");
    played().edit("7,7,0,0", "7,0,0,0").expect("COINS==0");
    played().edit("7,7,0,0", "0,7,0,0").expect("COINS==1");
    let unexplained = game(set_up, "DEC COINS", "BEEP");
    assert_eq!(clash(unexplained, "7,7,0,0", "7,0,0,0"), Clash::CountChanged("COINS".into()));
}

const POOL: &str = "FOR I=0 TO 1:SPSET I,1:SPHIDE I:SPHOME I,4,4:NEXT\n\
    SPSHOW 0:SPSHOW 1:SPVAR 0,0,3:SPVAR 1,0,3\n\
    DEF TAKE S:SPSCALE S,1,1:SPVAR S,0,3:SPSHOW S:END";

#[test]
fn a_sprite_that_is_handed_out_again_keeps_what_it_was_given_then() {
    let mut pool = game(POOL, "SPHIDE 0:TAKE 0", "BEEP");
    let edit = "SPVAR 0,0,9:SPVAR 1,0,9:SPSCALE 0,2,2";
    assert_eq!(pool.try_edit("SPVAR 0,0,3:SPVAR 1,0,3", edit).unwrap().kept, [Part::Sprite(0)]);
    pool.edit("I,4,4", "I,8,8").edit("0,0,9", "0,0,8").edit("1,0,9", "1,0,7");
    pool.timeline.execute("SPSCALE 0 OUT SIZE,:SPHOME 0 OUT HOME,").unwrap();
    pool.expect("SPVAR(0,0)==3 && SPVAR(1,0)==7 && SIZE==1 && HOME==8");
}

const WALKERS: &str = "DIM HP[9],AMMO[9]\nDATA 3, 10,20,30\nREAD N\n\
    FOR S=0 TO N-1:READ X:SPSET S,1:SPOFS S,X,X:SPVAR S,0,S:HP[S]=2:NEXT";

#[test]
fn renumbered_sprites_take_along_what_the_game_has_done_to_them() {
    for (new, second, its_place) in [("2, 20,30", 0, 1), ("4, 5,10,20,30", 2, 3)] {
        let mut walkers = game(WALKERS, "SPOFS 1,25,20:SPVAR 2,1,7", "BEEP");
        walkers
            .edit("3, 10,20,30", new)
            .timeline
            .execute(&format!("SPOFS {second} OUT X,Y"))
            .unwrap();
        walkers.expect(&format!("X==25 && Y==20 && SPVAR({its_place},1)==7"));
        walkers.expect(&format!("SPVAR({second},0)=={second} && SPUSED({its_place}+1)==0"));
    }
}

#[test]
fn renumbered_sprites_take_along_their_rows_of_arrays() {
    for once in ["DEC HP[1]", "DEC HP[1]:SPOFS 1,25,20", "DEC HP[1]:SPHIDE 1", "DEC HP[1]:SPCLR 1"]
    {
        let played = || game(WALKERS, once, "BEEP");
        played().edit("3, 10,20,30", "2, 20,30").expect("HP[0]==1 && HP[1]==2 && HP[2]==0");
        played().edit("3, 10,", "4, 5,10,").expect("HP[1]==2 && HP[2]==1 && HP[3]==2");
    }
}

#[test]
fn arrays_with_one_row_for_each_sprite_grow_and_shrink_with_them() {
    for (array, store) in [("HP[N]", "HP[S]=2"), ("HP[0]", "PUSH HP,2")] {
        let set_up = format!(
            "DATA 3, 10,20,30\nREAD N:DIM {array}\n\
             FOR S=0 TO N-1:READ X:SPSET S,1:SPOFS S,X,X:{store}:NEXT"
        );
        let played = || game(&set_up, "DEC HP[2]", "FOR S=0 TO N-1:SPROT S,HP[S]:NEXT");
        played().edit("3, 10,", "2, ").expect("LEN(HP)==2 && HP[0]==2 && HP[1]==1");
        played().edit("3, 10,", "4, 5,10,").expect("LEN(HP)==4 && HP[2]==2 && HP[3]==1");
        played().edit("3, 10,20,30", "2, 10,20").expect("LEN(HP)==2 && HP[0]==2 && HP[1]==2");
    }
}

#[test]
fn the_rows_of_parallel_arrays_take_along_what_the_game_has_done_to_them() {
    let set_up = "DATA 3, 10,1, 20,2, 30,3\nREAD N:DIM X[N],Y[N],AMMO[9]\n\
        FOR I=0 TO N-1:READ X[I],Y[I]:AMMO[I]=0:NEXT";
    let played = |once: &str, always| game(set_up, &format!("INC X[0]:INC X[2]:{once}"), always);
    played("BEEP", "BEEP")
        .edit("3, 10,1,", "2,")
        .expect("LEN(X)==2 && X[0]==20 && X[1]==31 && Y[1]==3")
        .edit("2, 20,2,", "4, 5,0, 20,2, 25,9,")
        .expect("X[0]==5 && X[1]==20 && X[2]==25 && X[3]==31 && Y[3]==3");
    let marked = || game(&format!("{set_up}:DIM DEAD[N]"), "DEAD[1]=1", "BEEP");
    marked().edit("3, 10,", "4, 5,0, 10,").expect("DEAD[1]==0 && DEAD[2]==1");
    clash(marked(), "10,1, 20,2,", "20,2, 10,1,");
    for (once, always) in [
        ("INC AMMO[2]", "BEEP"),
        ("TARGET=2", "?X[TARGET]"),
        ("BEEP", "FOR I=0 TO N-1:SPSET I,0:SPOFS I,X[I],Y[I]:NEXT"),
    ] {
        clash(played(once, always), "3, 10,1,", "2,");
    }
}

#[test]
fn a_sprite_that_the_game_puts_in_its_new_place_is_not_said_to_be_kept() {
    let set_up = "HOME=10:SPSET 0,1:SPOFS 0,HOME,0:SPSET 1,2:SPOFS 1,HOME,0";
    let mut game = game(set_up, "BEEP", "SPOFS 0,HOME,1+MAINCNT:SPOFS 1 OUT X,Y:SPOFS 1,X+1,Y");
    assert_eq!(game.try_edit("HOME=10", "HOME=90").unwrap().kept, [Part::Sprite(1)]);
}

#[test]
fn a_record_takes_all_of_an_edit_or_none() {
    let played = || game(SLOTS, "INC X[0]", "BEEP");
    played()
        .edit("10,11:PUT 1,20,21", "50,51:PUT 1,60,61")
        .expect("X[0]==11 && Y[0]==11 && Y[1]==61");
    played().edit("10,11", "10,51").expect("X[0]==11 && Y[0]==51");
}

#[test]
fn sprites_are_not_renumbered_if_the_game_knows_them_by_number() {
    for (once, always) in [
        ("SPHIDE 1", "BEEP"),
        ("SPLINK 2,1", "BEEP"),
        ("DEC AMMO[1]", "BEEP"),
        ("HELD=1", "SPROT HELD,0"),
    ] {
        clash(game(WALKERS, &format!("SPOFS 1,25,20:{once}"), always), "3, 10,20,30", "2, 20,30");
    }
}
