//! Sprites, maps, pages, text and sound, whether set-up makes them from code, DATA or files.

use egao::chips::picture::Picture;
use egao::chips::sound::Synth;
use egao::live::{Part, Refusal};

use super::{Game, IDLE};

/// A game whose loop runs a line once, in its second frame.
fn game_that_did(set_up: &str, once: &str) -> String {
    format!("{set_up}\nWHILE 1:IF MAINCNT==1 THEN {once}\nVSYNC:WEND")
}

#[test]
fn an_edited_map_reaches_the_bg_and_a_taken_coin_stays_taken() {
    let set_up = "DIM M%[0,0]:LOAD \"DAT:LEVEL\",M%\nBGSCREEN 0,3,1:BGLOAD 0,M%";
    let text = game_that_did(set_up, "BGPUT 0,0,0,0");
    let mut game = Game::with_files(&text, &[("level.csv", b"7,5,0\n")]);
    let applied = game.rewrite("level.csv", "7,5,0", "8,5,9").save().unwrap();
    assert_eq!((applied.files, applied.kept), (vec!["level.csv".into()], vec![Part::Layer(0)]));
    game.expect("BGGET(0,0,0)==0 && BGGET(0,1,0)==5 && BGGET(0,2,0)==9");

    game.rewrite("level.csv", "9", "9,4").edit("0,3,1", "0,4,1");
    game.expect("BGGET(0,0,0)==0 && BGGET(0,3,0)==4");
    game.edit("VSYNC", "VSYNC 1").rewrite("level.csv", "5", "6").save().unwrap();
    game.expect("BGGET(0,1,0)==6");
}

#[test]
fn a_sprite_is_merged_property_by_property() {
    let set_up = "SPDEF 9,0,0,16,16\nSPSET 0,9:SPOFS 0,10,20:SPSCALE 0,2,2\nSPSET 1,1";
    let mut game = Game::new(&game_that_did(set_up, "SPOFS 0,50,20:SPCLR 1"));
    game.edit("10,20", "11,30").edit("2,2", "3,3").edit("16,16", "32,16").edit("1,1", "1,2");
    game.timeline.execute("SPOFS 0 OUT X,Y:SPSCALE 0 OUT S,:SPCHR 0 OUT ,,W,").unwrap();
    game.expect("X==50 && Y==20 && S==3 && W==32 && SPUSED(1)==0");
    game.edit("SPSET 1", "SPSET 5,7:SPLINK 5,0:SPSET 1").expect("SPCHR(5)==7 && SPLINK(5)==0");
    game.edit("SPSET 5,7:SPLINK 5,0:", "").expect("SPUSED(5)==0");
}

#[test]
fn animations_are_added_changed_and_removed() {
    let mut game = Game::new(&format!("SPSET 0,1\n{IDLE}"));
    let animation = "SPANIM 0,\"I\",2,10,2,11,0\n";
    game.edit("WHILE", &format!("{animation}WHILE")).run(3).expect("SPCHR(0)==11");
    game.edit("2,11", "2,12").run(3).expect("SPCHR(0)==12");
    game.edit(&animation.replace("11", "12"), "").expect("SPCHK(0)==0");
}

#[test]
fn an_animation_that_has_finished_runs_again_when_it_is_edited() {
    for (animate, read) in [("SPANIM", "SPOFS"), ("BGANIM", "BGOFS")] {
        let set_up = format!("SPSET 0,1:{animate} 0,\"XY\",-3,100,50");
        let played = |play: &str| {
            let mut game = Game::new(&format!(
                "{set_up}\nWHILE 1:IF MAINCNT==5 THEN {play}\n{read} 0 OUT X,Y:VSYNC:WEND"
            ));
            game.run(6);
            game
        };
        let mut untouched = played("BEEP");
        assert_eq!(untouched.try_edit("100,50", "200,50").unwrap().kept, []);
        untouched.run(6).expect("X==200 && Y==50");
        played(&format!("{read} 0,7,8")).edit("100,50", "200,50").run(6).expect("X==7 && Y==8");
    }
}

#[test]
fn a_page_is_merged_pixel_by_pixel() {
    let mut game = Game::new(&game_that_did("GFILL 0,0,9,9,#RED", "GPSET 1,1,#LIME"));
    game.edit("#RED", "#BLUE").expect("GSPOIT(0,0)==#BLUE && GSPOIT(1,1)==#LIME");
}

#[test]
fn a_changed_picture_goes_under_what_was_drawn_on_it() {
    let png = |colour| Picture { width: 3, height: 1, pixels: vec![colour; 3] }.to_png();
    let text = game_that_did("LOAD \"GRP0:SHEET\",0:GPSET 1,0,#YELLOW", "GPSET 2,0,#LIME");
    let mut game = Game::with_files(&text, &[("sheet.png", &png(0xFF0000))]);
    game.files.insert("sheet.png".into(), png(0x0000FF));
    game.save().unwrap();
    game.expect("GSPOIT(0,0)==#BLUE && GSPOIT(1,0)==#YELLOW && GSPOIT(2,0)==#LIME");
    game.files.insert("sheet.png".into(), png(0x00FF00)[..40].into());
    assert!(matches!(game.save(), Err(Refusal::SetUpFails(_))));
}

#[test]
fn text_and_settings_follow_set_up() {
    let set_up = "BACKCOLOR 1:LOCATE 0,0:?\"SCORE\":LOCATE 0,1:?\"HELLO\"";
    let mut game = Game::new(&game_that_did(set_up, "LOCATE 8,0:?7:LOCATE 0,1:?\"BYE\""));
    game.edit("SCORE", "POINTS").edit("HELLO", "HOWDY").edit("BACKCOLOR 1", "BACKCOLOR 2");
    let console = game.machine().hardware.video.screens[0].console.text();
    assert_eq!(console.trim_end(), "POINTS  7\nBYELO");
    game.expect("BACKCOLOR()==2");
}

#[test]
fn an_edited_tune_goes_on_from_the_same_beat() {
    // At this tempo a quarter note lasts 30 frames.
    let tune = "\"T120[$0=1 C4 $0=2 D4 $0=3 E4]\"";
    for text in [
        format!("BGMSET 128,{tune}:BGMPLAY 128\n{IDLE}"),
        format!("BGMPLAY {tune}\n{IDLE}"),
        game_that_did(&format!("BGMSET 128,{tune}"), "BGMPLAY 128"),
    ] {
        let mut game = Game::new(&text);
        game.run(90 + 42).expect("BGMVAR(0,0)==2");
        game.edit("$0=2 D4 $0=3", "$0=5 D4 $0=6").expect("BGMVAR(0,0)==5");
        game.run(10).expect("BGMVAR(0,0)==5").run(10).expect("BGMVAR(0,0)==6");
    }
}

#[test]
fn a_long_note_sounds_on_through_an_edit_or_becomes_the_edited_note() {
    let heard_after = |old: &str, new: &str| {
        let mut game = Game::new(&format!("BGMPLAY \"@144T60Q8C1D1\"\n{IDLE}"));
        let mut synth = Synth::default();
        let mut listen = |game: &mut Game| *synth.render(&game.run(1).machine().hardware.sound);
        for _ in 0..20 {
            listen(&mut game);
        }
        game.edit(old, new);
        Vec::from_iter((0..60).map(|_| listen(&mut game))).pop().unwrap()
    };
    let unedited = heard_after("WEND", "WEND 'GAME");
    assert!(heard_after("D1", "E1") == unedited);
    let other_note = heard_after("C1", "G1");
    assert!(other_note != unedited && other_note.iter().any(|[left, _]| left.abs() > 0.01));
}

#[test]
fn music_is_started_by_an_edit_unless_the_game_has_chosen_its_own() {
    Game::new(IDLE).edit("WHILE", "BGMPLAY 1\nWHILE").expect("BGMCHK(0)");
    let mut stopped = Game::new(&game_that_did("BGMPLAY 1", "BGMSTOP"));
    assert_eq!(stopped.try_edit("PLAY 1", "PLAY 2").unwrap().kept, [Part::Music]);
    stopped.expect("BGMCHK(0)==0");
    stopped.edit("PLAY 2", "PLAY 1,2").expect("BGMCHK(0)==0 && BGMCHK(1)==0");
}

#[test]
fn a_wave_is_redefined() {
    let text = format!("WAVSET 224,127,127,127,127,\"00FF\"*8\n{IDLE}");
    assert_eq!(Game::new(&text).try_edit("00FF", "20E0").unwrap().changed, [Part::Wave(224)]);
}

#[test]
fn running_set_up_again_saves_nothing() {
    let mut game = Game::new(&format!("A=1:SAVE \"TXT:LOG\",STR$(A)\n{IDLE}"));
    game.edit("A=1", "A=2").expect("A==2 && LOAD(\"TXT:LOG\",0)==\"1\"");
}

#[test]
fn the_manuals_listing_does_what_its_comments_say() {
    let manual = include_str!("../../../docs/live-editing.md");
    let listing = manual.split("```").nth(1).unwrap().trim_start_matches("basic");
    let mut game = Game::new(listing);
    game.hold(egao::chips::controls::RIGHT, 10).expect("SCORE==10");
    game.edit("SPEED=2", "SPEED=4")
        .edit("2548", "2544")
        .edit("E4", "F4")
        .edit("SCORE,10", "SCORE,50");
    game.edit("0,7,0,0", "0,7,0,7").expect("DASH==12 && X==20 && SCORE==10 && SPCHR(0)==2544");
    game.expect("BGGET(0,1,0)==0 && BGGET(0,3,0)==7 && BGMCHK(0)");
}

#[test]
fn a_sprite_that_has_taken_over_a_number_is_left_alone() {
    for template in [1, 2] {
        let recycling = format!("SPCLR 0:SPSET 0,{template}");
        let mut game = Game::new(&game_that_did("SPSET 0,1:SPSET 1,1:BEEP", &recycling));
        let applied = game.try_edit("BEEP", "SPVAR 0,0,5:SPVAR 1,0,5").unwrap();
        assert_eq!(applied.kept, [Part::Sprite(0)]);
        game.expect("SPVAR(0,0)==0 && SPVAR(1,0)==5");
        game.edit("SPSET 1,1", "SPSET 1,3:SPSET 1,1")
            .edit("1,0,5", "1,0,6")
            .expect("SPVAR(1,0)==6");
        game.edit("SPSET 0,1:", "").expect("SPUSED(0)");
    }
}

#[test]
fn what_was_kept_is_told_although_a_loading_branch_has_run_since() {
    let text = "BGPUT 0,0,0,7\nWHILE 1:IF MAINCNT==1 THEN BGPUT 0,0,0,0\n\
        IF MAINCNT==2 THEN BGCLR 1\nVSYNC:WEND";
    let applied = Game::new(text).run(3).try_edit("0,7", "0,5").unwrap();
    assert_eq!(applied.kept, [Part::Layer(0)]);
}
