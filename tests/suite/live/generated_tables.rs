//! Edits to generated tables of records, which the game has changed, sorted or thinned out. No record
//! may end up with what the edit or the game meant for another.

use egao::live::Refusal;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::Game;
use super::meanings::game;

const RECORDS: usize = 6;

fn column(game: &Game, array: &str, length: usize) -> Vec<usize> {
    (0..length).map(|row| game.value(&format!("{array}[{row}]")).parse().unwrap()).collect()
}

fn rearrangement(rng: &mut Rng) -> String {
    let [a, b] = [0; 2].map(|_| rng.random_range(0..RECORDS));
    let ways = [
        "SORT SCORE,ID".into(),
        "RSORT SCORE,ID".into(),
        format!("SWAP SCORE[{a}],SCORE[{b}]:SWAP ID[{a}],ID[{b}]"),
        format!(
            "T=ID[{a}]:ID[{a}]=ID[{b}]:ID[{b}]=T:T=SCORE[{a}]:SCORE[{a}]=SCORE[{b}]:SCORE[{b}]=T"
        ),
        "PUSH SCORE,SHIFT(SCORE):PUSH ID,SHIFT(ID)".into(),
        "UNSHIFT SCORE,POP(SCORE):UNSHIFT ID,POP(ID)".into(),
        format!("INC SCORE[{a}],10"),
    ];
    ways.choose(rng).unwrap().clone()
}

#[test]
fn an_edited_value_reaches_its_own_record_or_is_said_to_be_kept() {
    let mut outcomes = [0; 2];
    for seed in 0..300 {
        let mut rng = Rng::seed_from_u64(seed);
        let scores = [0; RECORDS].map(|_| rng.random_range(0..3));
        let data = (0..RECORDS).map(|id| format!("DATA {id},{}\n", scores[id]));
        let set_up = format!(
            "DIM ID[{RECORDS}],SCORE[{RECORDS}]\nFOR I=0 TO LEN(ID)-1:READ ID[I],SCORE[I]:NEXT\n{}",
            String::from_iter(data)
        );
        let play = Vec::from_iter((0..rng.random_range(1..3)).map(|_| rearrangement(&mut rng)));
        let mut game = game(&set_up, &play.join(":"), "BEEP");
        let ids = column(&game, "ID", RECORDS);
        let mut expected = column(&game, "SCORE", RECORDS);

        let id = rng.random_range(0..RECORDS);
        let edit = game.try_edit(&format!("DATA {id},{}", scores[id]), &format!("DATA {id},99"));
        let is_taken = edit.unwrap().kept.is_empty();
        if is_taken {
            expected[ids.iter().position(|&it| it == id).unwrap()] = 99;
        }
        assert_eq!(column(&game, "SCORE", RECORDS), expected, "seed {seed}:\n{}", game.text());
        outcomes[usize::from(is_taken)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

/// A game whose foes stand at these places, and which wounds or defeats some in its second frame.
fn foes(places: &[usize], play: &str) -> String {
    let data = String::from_iter(places.iter().map(|x| format!("DATA {x}\n")));
    format!(
        "DIM HP[16],HOME[16]:VAR FOES\n\
         FOR S=0 TO {}:READ HOME[S]:SPSET S,1:SPOFS S,HOME[S],0:HP[S]=2:INC FOES:NEXT\n\
         WHILE 1:IF MAINCNT==1 THEN {play}\nVSYNC:WEND\n\
         DEF HIT S:DEC HP[S]:SPROT S,HOME[S]:IF !HP[S] THEN SPHIDE S:DEC FOES\nEND\n{data}",
        places.len() - 1
    )
}

#[test]
fn each_foe_keeps_its_own_wounds_when_others_are_inserted_or_deleted() {
    let mut applied = 0;
    for seed in 0..200 {
        let mut rng = Rng::seed_from_u64(seed);
        let mut places = Vec::from_iter((1..=RECORDS).map(|it| it * 10));
        let wounds = [0; RECORDS].map(|_| rng.random_range(0..3));
        let hits = (0..RECORDS).map(|foe| format!("HIT {foe}:").repeat(wounds[foe]));
        let play = String::from_iter(hits) + "BEEP";
        let mut game = Game::new(&foes(&places, &play));

        let is_deletion = rng.random();
        for new_place in 1..rng.random_range(2..4) {
            let index = rng.random_range(0..places.len() - 2);
            if is_deletion {
                places.remove(index);
            } else {
                places.insert(index, new_place);
            }
        }
        let outcome = game.replace_all(&foes(&places, &play));
        if let Err(Refusal::Clash(_)) = outcome {
            continue;
        }
        outcome.unwrap();
        applied += 1;
        let health = |place: usize| if place < 10 { 2 } else { 2 - wounds[place / 10 - 1] };
        let expected = Vec::from_iter(places.iter().map(|&place| health(place)));
        assert_eq!(column(&game, "HP", places.len()), expected, "seed {seed}");
        let alive = expected.iter().filter(|&&health| health > 0).count();
        game.expect(&format!("FOES=={alive}"));
        for (foe, &place) in places.iter().enumerate() {
            let angle = if health(place) < 2 { place } else { 0 };
            game.expect(&format!("SPROT({foe})=={angle}"));
        }
    }
    assert!(applied > 180, "{applied}");
}
