//! A count, such as the coins that are left, stays in step with what it counts.

use egao::live::{Clash, Part, Refusal};

use super::Game;
use super::meanings::game;
use super::records::clash;

const ARRAY: &str = "DIM M[4]\nFOR I=0 TO 3:READ M[I]:INC LEFT,M[I]:NEXT\nDATA 1,1,0,0";
const LAYER: &str = "FOR I=0 TO 3:READ C:BGPUT 0,I,0,C*7:LEFT=LEFT+C:NEXT\nDATA 1,1,0,0";

#[test]
fn a_count_follows_coins_that_are_deleted_added_or_moved() {
    for (set_up, take) in [(ARRAY, "M[0]=0:DEC LEFT"), (LAYER, "BGPUT 0,0,0,0:LEFT=LEFT-1")] {
        for layout in 0..16 {
            let coins = [0, 1, 2, 3].map(|cell| layout >> cell & 1);
            let mut game = game(set_up, take, "BEEP");
            match game.try_edit("1,1,0,0", &coins.map(|it| it.to_string()).join(",")) {
                Ok(_) => _ = game.expect(&format!("LEFT=={}", coins[1..].iter().sum::<i32>())),
                // These look as if the row had been shifted along.
                Err(_) => assert!(matches!(coins, [0, _, 1, _] | [0, 0, 0, 1]), "{coins:?}"),
            }
        }
    }
}

#[test]
fn a_count_follows_coins_on_the_console() {
    let maze = "FOR Y=0 TO 1:READ R$:PRINT R$\nFOR X=0 TO 3:INC LEFT,R$[X]==\"o\":NEXT:NEXT\n\
        DATA \"o..o\",\".o..\"";
    let played = || game(maze, "LOCATE 0,0:PRINT \".\";:DEC LEFT:LOCATE 0,9:PRINT \"ooh\"", "BEEP");
    played().edit("\".o..\"", "\"....\"").expect("LEFT==1");
    played().edit("\"o..o\",\".o..\"", "\"...o\",\".o.o\"").expect("LEFT==3");
}

const WALL: &str = "ROWS=2:WIDE=30:TOP=20:INK=#RED:LEFT=ROWS*5\nFOR J=0 TO ROWS-1:FOR I=0 TO 4\n\
    GFILL I*40,TOP+J*12,I*40+WIDE,TOP+J*12+8,INK\nNEXT:NEXT";
const HIT: &str = "GFILL 40,32,79,41,0:DEC LEFT:GFILL 9,200,12,203,#WHITE";

#[test]
fn a_count_follows_bricks_that_are_drawn_on_a_page() {
    for (old, new, left) in [("ROWS=2", "ROWS=3", 14), ("ROWS=2", "ROWS=1", 5), ("=30", "=20", 9)] {
        game(WALL, HIT, "BEEP").edit(old, new).expect(&format!("LEFT=={left} && GSPOIT(45,35)==0"));
    }
    let mut painted = game(WALL, HIT, "BEEP");
    painted.edit("#RED", "#BLUE").expect("LEFT==9 && GSPOIT(45,35)==0 && GSPOIT(5,35)==#BLUE");
}

#[test]
fn a_brick_that_was_erased_counts_again_when_it_is_moved() {
    for (ground, width, color) in
        [("0", 37, "#RED"), ("0", 39, "#RED"), ("#NAVY", 37, "RGB(255,I*60,0)")]
    {
        let row = format!(
            "GCLS {ground}\nDATA 1,1,1,0,0\nFOR I=0 TO 4:READ V\nIF V THEN GFILL I*40,20,I*40+{width},29,{color}:INC LEFT\nNEXT"
        );
        let mut played = game(&row, &format!("GFILL 0,20,39,29,{ground}:DEC LEFT"), "BEEP");
        played.edit("1,1,1,0,0", "0,1,1,0,1").expect("LEFT==3 && GSPOIT(165,25)!=GSPOIT(5,25)");
    }
    assert_eq!(
        clash(game(WALL, HIT, "BEEP"), "TOP=20", "TOP=56"),
        Clash::Miscounted("LEFT".into())
    );
}

#[test]
fn bricks_that_were_erased_with_the_old_ground_are_said_to_be_kept() {
    let mut played = game(&format!("GCLS #NAVY\n{WALL}"), &HIT.replace(",0:", ",#NAVY:"), "BEEP");
    assert_eq!(played.try_edit("#NAVY", "#GREEN").unwrap().kept, [Part::Page(0)]);
}

#[test]
fn a_brick_that_was_erased_never_comes_back_in_part() {
    for (old, new) in [("WIDE=30", "WIDE=36"), ("TOP=20", "TOP=24")] {
        let uncounted = game(WALL, &HIT.replace("DEC LEFT", "BEEP"), "BEEP");
        assert_eq!(clash(uncounted, old, new), Clash::Renumbered(Part::Page(0)));
        let mut redrawing = game(WALL, "BEEP", "GCLS");
        redrawing.edit(old, new).run(2).expect("GSPOIT(74,35)==0 && GSPOIT(45,42)==0");
    }
}

const SPRITES: &str = "DATA 3, 10,20,30\nREAD N:SPSET 0,1\n\
    FOR I=1 TO N:READ X:SPSET I,7:SPOFS I,X,50:NEXT:LEFT=N";

#[test]
fn a_count_of_sprites_follows_them() {
    let played = || game(SPRITES, "SPCLR 1:DEC LEFT", "BEEP");
    played().edit("3, 10,20,30", "2, 10,20").expect("LEFT==1");
    played().edit("3, 10,20,30", "4, 10,20,30,40").expect("LEFT==3");
    let unexplained = game(SPRITES, "SPOFS 1,-99,0:DEC LEFT", "BEEP");
    assert_eq!(clash(unexplained, "3, 10,20,30", "2, 10,20"), Clash::CountChanged("LEFT".into()));
}

#[test]
fn no_coin_moves_to_the_number_of_one_that_was_taken() {
    let played = game(SPRITES, "SPCLR 1:DEC LEFT", "BEEP");
    assert_eq!(clash(played, "10,20,30", "20,30,40"), Clash::Renumbered(Part::Sprite(1)));
}

#[test]
fn a_taken_coin_stays_taken_when_coins_before_it_come_and_go() {
    for (take, is_there) in [("SPCLR I", "SPUSED"), ("SPHIDE I", "SHOWS")] {
        let played = |note: &str| {
            Game::new(&format!(
                "READ N:LEFT=N:FOR I=0 TO N-1:READ X:SPSET I,20:SPOFS I,X,0:NEXT\n\
                 WHILE 1:FOR I=0 TO N-1\nIF MAINCNT==1 && I==1 THEN {take}:DEC LEFT:{note}\n\
                 NEXT:VSYNC:WEND\nDATA 3, 10,20,30\n\
                 DEF SHOWS(S):VAR U,V,W,H,A:IF SPUSED(S) THEN SPCHR S OUT U,V,W,H,A\nRETURN A AND 1:END"
            ))
        };
        let row = format!("{is_there}(0)*1000+{is_there}(1)*100+{is_there}(2)*10+{is_there}(3)");
        played("BEEP").edit("3, 10,", "4, 5,10,").expect(&format!("LEFT==3 && {row}==1101"));
        played("BEEP").edit("3, 10,", "2, ").expect(&format!("LEFT==1 && {row}==100"));
        played("BEEP").edit("3, 10,20", "2, 10").expect(&format!("LEFT==2 && {row}==1100"));
        for note in ["GOT=GOT OR 1<<I", "INC GOT$,STR$(I)"] {
            assert!(matches!(clash(played(note), "3, 10,", "2, "), Clash::Renumbered(_)));
        }
    }
}

#[test]
fn another_row_of_bricks_is_counted() {
    game("R=2:DIM B[R,4]:FILL B,1:LEFT=R*4", "B[1,1]=0:DEC LEFT", "BEEP")
        .edit("R=2", "R=3")
        .expect("LEN(B)==12 && B[1,1]==0 && B[2,1]==1 && LEFT==11");
}

const MAZE: &str = "DIM M$[2]:DATA \"#oo.#\",\"#o..#\"\nFOR Y=0 TO 1:READ M$[Y]\n\
    FOR X=0 TO 4:IF M$[Y][X]==\"o\" THEN INC DOTS\nNEXT:NEXT";

#[test]
fn a_count_takes_in_only_the_strings_that_take_the_edit() {
    let played = || game(MAZE, "M$[0]=\"#.o.#\":DEC DOTS", "BEEP");
    played().edit("#oo.#", "#ooo#").expect("M$[0]==\"#.o.#\" && DOTS==2");
    played().edit("#o..#", "#oo.#").expect("DOTS==3");
    played().edit("#o..#", "#...#").expect("DOTS==1");
}

#[test]
fn an_edit_is_refused_if_a_goal_would_no_longer_fit() {
    let eaten = game(MAZE, "M$[0]=\"#.o.#\":INC EATEN", "BEEP");
    assert_eq!(clash(eaten, "#oo.#", "#ooo#"), Clash::Miscounted("DOTS".into()));
    for (play, new) in [
        ("M[0]=0:INC TAKEN", "0,1,0,1"),
        ("M[0]=0:M[2]=1", "0,1,0,1"),
        ("M[0]=0:M[2]=1", "0,1,0,0"),
    ] {
        let played = game(ARRAY, play, "BEEP");
        assert_eq!(clash(played, "1,1,0,0", new), Clash::Miscounted("LEFT".into()));
    }
}

#[test]
fn a_count_that_is_played_up_to_a_goal_drops_a_taken_coin_that_is_deleted_or_moved() {
    let counted = ARRAY.replace("LEFT", "TOTAL");
    for test in
        ["IF TAKEN==TOTAL THEN WON=1", "IF TOTAL<=TAKEN && !WON THEN WON=1", "WON=TOTAL-TAKEN==0"]
    {
        for (new, expected) in [
            ("0,1,0,0", "TAKEN==0 && TOTAL==1"),
            ("0,1,0,1", "TAKEN==0 && TOTAL==2"),
            ("1,1,0,1", "TAKEN==1 && TOTAL==3"),
        ] {
            game(&counted, "M[0]=0:INC TAKEN:INC SCORE", test)
                .edit("1,1,0,0", new)
                .run(2)
                .expect(&format!("{expected} && SCORE==1 && !WON"));
        }
    }
    let sprites = SPRITES.replace(":LEFT=N", "");
    game(&sprites, "SPCLR 3:INC KILLS", "IF KILLS>=N THEN WON=1")
        .edit("3, 10,20,30", "2, 10,20")
        .expect("KILLS==0 && N==2");
}

#[test]
fn an_edit_that_undoes_progress_by_an_unknown_amount_is_refused() {
    let counted = ARRAY.replace("LEFT", "TOTAL");
    let places = "DATA 3, 10,20,30\nREAD N:DIM CX[N]:FOR I=0 TO N-1:READ CX[I]:NEXT";
    let sprites = SPRITES.replace(":LEFT=N", "");
    let bricks = "ROWS=2:DIM B[ROWS*4]:FILL B,1";
    let invaders = "ROWS=2:FOR I=0 TO ROWS*2-1:SPSET I,7:SPOFS I,I*20,50:NEXT";
    let fewer = ["3, 10,20,30", "2, 10,20"];
    let more = ["3, 10,20,30", "4, 10,20,30,40"];
    for (set_up, take, goal, [old, new], harmless) in [
        (bricks, "B[7]=0:INC GOT", "ROWS*4", ["ROWS=2", "ROWS=1"], ["ROWS=2", "ROWS=3"]),
        (&counted, "M[0]=0:INC GOT,10", "TOTAL*10", ["1,1,0,0", "0,1,0,0"], ["1,1,0,0", "1,0,0,0"]),
        (
            invaders,
            "SPCLR 3:SPOFS 0,9,9:INC GOT",
            "ROWS*2",
            ["ROWS=2", "ROWS=1"],
            ["ROWS=2", "ROWS=3"],
        ),
        (places, "CX[2]=-99:INC GOT", "N", fewer, more),
        (&sprites, "SPOFS 3,-99,0:INC GOT", "N", fewer, more),
    ] {
        let played = || game(set_up, take, &format!("IF GOT=={goal} THEN WON=1"));
        assert_eq!(clash(played(), old, new), Clash::Miscounted("GOT".into()), "{take}");
        played().edit(harmless[0], harmless[1]).expect("GOT>0");
    }
}

#[test]
fn only_the_count_that_is_compared_with_the_goal_follows_the_coins() {
    let counted = ARRAY.replace("LEFT", "TOTAL");
    for other in ["&& KEYS==1", "AND KEYS==1", "|| KEYS>3600"] {
        game(&counted, "M[0]=0:INC TAKEN:INC KEYS", &format!("IF TAKEN==TOTAL {other} THEN END"))
            .edit("1,1,0,0", "0,1,0,0")
            .expect("TAKEN==0 && KEYS==1");
    }
}

#[test]
fn a_goal_may_be_a_length_or_be_counted_in_tens() {
    game("ROWS=2:DIM B[ROWS*4]:FILL B,1", "B[0]=0:B[7]=0:INC HITS,2", "IF HITS==LEN(B) THEN END")
        .edit("ROWS=2", "ROWS=1")
        .expect("HITS==1");
    game(&ARRAY.replace("LEFT,", "TOTAL,10*"), "M[0]=0:INC GOT,10", "IF GOT==TOTAL THEN END")
        .edit("1,1,0,0", "0,1,0,1")
        .expect("GOT==0 && TOTAL==20");
}

#[test]
fn fewer_of_what_a_count_does_not_count_are_no_threat_to_its_goal() {
    let set_up = format!("N=7:DIM X[N]:FILL X,5:{}", ARRAY.replace("LEFT", "TOTAL"));
    for test in ["TAKEN==TOTAL", "SCORE>=N*10"] {
        let always = format!("FOR J=0 TO N-1:INC X[J]:NEXT:IF {test} THEN END");
        game(&set_up, "M[0]=0:INC TAKEN:INC SCORE,10", &always)
            .edit("N=7", "N=6")
            .expect("TAKEN==1 && SCORE==10 && LEN(X)==6");
    }
}

#[test]
fn the_points_for_a_level_can_be_tuned_in_a_later_one() {
    Game::new(
        "PER=100\nFOR LEVEL=1 TO 9\nACLS:INC GOAL,PER\nWHILE SCORE<GOAL\n\
        IF SCORE<130 THEN INC SCORE,50\nVSYNC\nWEND\nNEXT",
    )
    .run(10)
    .edit("PER=100", "PER=120")
    .expect("SCORE==150 && GOAL==240");
}

#[test]
fn counts_that_run_on_take_an_edit_to_the_present_level_but_not_to_one_that_is_over() {
    let played = || {
        let mut game = Game::new(
            "DIM M[3]\nFOR LEVEL=1 TO 2\nFOR I=0 TO 2:READ M[I]:INC TOTAL,M[I]:NEXT\n\
            WHILE TAKEN<TOTAL\nVSYNC\nIF M[0] && MAINCNT MOD 5==0 THEN M[0]=0:INC TAKEN\nWEND\n\
            NEXT\nDATA 1,0,0\nDATA 1,1,1",
        );
        game.run(20).expect("LEVEL==2 && TAKEN==2 && TOTAL==4");
        game
    };
    assert_eq!(clash(played(), "1,0,0", "1,1,0"), Clash::Miscounted("TAKEN".into()));
    played().edit("1,1,1", "1,1,0").expect("TAKEN==2 && TOTAL==3");
}

#[test]
fn a_goal_that_may_match_by_chance_refuses_the_edit() {
    for test in ["IF TAKEN==2 THEN WON=1", "IF TAKEN==GOAL THEN WON=1"] {
        let set_up = "GOAL=2:DIM M[4]:FOR I=0 TO 3:READ M[I]:NEXT:DATA 1,1,0,0";
        let played = || game(set_up, "M[0]=0:INC TAKEN", test);
        assert_eq!(clash(played(), "1,1,0,0", "0,1,0,1"), Clash::Miscounted("TAKEN".into()));
        played().edit("1,1,0,0", "1,0,0,1").expect("TAKEN==1");
    }
}

#[test]
fn a_count_that_is_written_out_follows_its_coins() {
    const WRITTEN_OUT: &str = "DIM M[4]:FOR I=0 TO 3:READ M[I]:NEXT\nLEFT=2:DATA 1,1,0,0";
    let played = || game(WRITTEN_OUT, "M[0]=0:DEC LEFT", "BEEP");
    played().edit("2:DATA 1,1,0,0", "3:DATA 1,1,0,1").expect("LEFT==2");
    played().edit("2:DATA 1,1,0,0", "1:DATA 1,0,0,0").expect("LEFT==0");
    played().edit("2:DATA 1,1,0,0", "1:DATA 0,1,0,0").expect("LEFT==1");
    // With no coin to go by, it is an edit like that of `LIVES=3`.
    played().edit("LEFT=2", "LEFT=5").expect("LEFT==5");
}

#[test]
fn a_number_that_matches_a_count_by_chance_is_never_changed() {
    let played = || game(&format!("LIVES=2:{ARRAY}"), "M[0]=0:DEC LEFT:DEC LIVES", "BEEP");
    played().edit("1,1,0,0", "1,1,0,1").expect("LEFT==2 && LIVES==1");
    assert_eq!(clash(played(), "1,1,0,0", "0,1,0,1"), Clash::Miscounted("LIVES".into()));
}

#[test]
fn a_new_count_is_refused_once_some_of_what_it_counts_has_gone() {
    let map = "DIM M[4]\nFOR I=0 TO 3:READ M[I]:NEXT\nDATA 1,1,0,1";
    for (counting, taking) in [
        ("INC LEFT,M[I]:NEXT", "DEC LEFT"),
        ("NEXT:ROWS=1:LEFT=ROWS*3", "LEFT=LEFT-1"),
        ("INC LEFT,M[I]:NEXT", "INC GOT:WON=GOT==LEFT"),
    ] {
        let played = |once: &str| {
            let mut game = game(map, once, "IF BUTTON() THEN BEEP");
            game.rewrite(super::MAIN, "THEN BEEP", &format!("THEN {taking}"));
            game
        };
        assert_eq!(clash(played("M[0]=0"), "NEXT", counting), Clash::Miscounted("LEFT".into()));
        played("X=1").edit("NEXT", counting).expect("LEFT==3");
    }
}

#[test]
fn a_new_count_starts_if_its_branch_has_run() {
    let played = |frame: u32| {
        Game::new(&format!("WHILE 1\nIF MAINCNT>={frame} && !BOSS THEN BOSS=1\nVSYNC:WEND"))
    };
    let fight = "BOSS=1:HP=10\nIF BOSS && BUTTON() THEN DEC HP\nIF BOSS && HP<=0 THEN END";
    played(1).edit("BOSS=1", fight).run(3).expect("HP==10");
    played(99).edit("BOSS=1", fight).run(3).expect("HP==0");

    played(1).edit("BOSS=1", "BOSS=1:HP=10").edit("BOSS=1:HP=10", fight).run(3).expect("HP==10");
    let refusal = played(1).refusal("BOSS=1", &fight.replace("10", "5+MAINCNT"));
    assert!(matches!(refusal, Refusal::CountNotStarted { .. }), "{refusal:?}");
    played(1).edit("BOSS=1", "BOSS=1:FLASH=60\nIF FLASH>0 THEN DEC FLASH").expect("FLASH==0");

    let mut game = played(1);
    assert!(game.try_edit("BOSS=1", "BOSS=1:OVER=1").unwrap().not_run.is_some());
    game.expect("OVER==0");
}

#[test]
fn coins_that_were_moved_out_of_sight_do_not_end_the_level_early() {
    let set_up =
        "SPSET 9,1:READ N:FOR I=0 TO N-1:READ X:SPSET I,20:SPOFS I,X,0:NEXT\nDATA 3, 10,20,30";
    let take = "SPOFS 9,5,5:FOR I=0 TO 1:SPOFS I,-99,0:INC GOT:NEXT";
    let played = game(set_up, take, "IF GOT==N THEN END");
    assert_eq!(clash(played, "3, 10,", "2, "), Clash::Miscounted("GOT".into()));
}

#[test]
fn a_map_or_picture_that_the_game_has_changed_cannot_move_to_another_number() {
    for (set_up, take, part) in [
        ("N=0:BGPUT N,0,0,7:BGPUT N,1,0,7", "BGPUT N,0,0,0", Part::Layer(0)),
        ("N=0:GPAGE N,N:GFILL 0,0,9,9,#RED", "GFILL 0,0,4,4,0", Part::Page(0)),
    ] {
        assert_eq!(clash(game(set_up, take, "BEEP"), "N=0", "N=1"), Clash::Renumbered(part));
        game(set_up, "BEEP", "BEEP").edit("N=0", "N=1").expect("N==1");
    }
}

#[test]
fn a_count_still_follows_its_coins_after_an_edit_has_caught_up_with_it() {
    for (set_up, take, first_coin) in
        [(ARRAY, "M[0]=0:DEC LEFT", "M[0]"), (LAYER, "BGPUT 0,0,0,0:DEC LEFT", "BGGET(0,0,0)/7")]
    {
        let mut game = game(set_up, take, "BEEP");
        game.edit("1,1,0,0", "0,1,0,0").expect("LEFT==1");
        game.edit("0,1,0,0", "1,1,0,0").expect(&format!("LEFT==1+{first_coin}"));
    }
}

#[test]
fn a_wound_in_an_array_outlasts_an_edit_that_catches_up_with_it() {
    let mut game = game("MOST=5:DIM HP[2]:FILL HP,MOST", "DEC HP[0]", "BEEP");
    game.edit("MOST=5", "MOST=4").edit("MOST=4", "MOST=9").expect("HP[0]==4 && HP[1]==9");
}

#[test]
fn a_position_that_is_compared_with_each_coins_is_no_count() {
    let set_up = "DIM C[9]:READ N:FOR I=0 TO N-1:READ C[I]:SPSET I,20:SPOFS I,C[I],0:NEXT\nDATA 3, 40,80,120";
    let take = "FOR I=0 TO N-1:IF C[I]==X THEN SPHIDE I:C[I]=-1\nNEXT";
    game(set_up, "INC X,40", take).edit("3, 40,", "2, ").expect("X==40 && C[0]==80");
}
