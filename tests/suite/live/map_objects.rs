//! Objects that are deleted, moved and added in the platformer's map, in the middle of its level.

use egao::cart::{Cart, bundled};
use egao::live::{Applied, Part};
use egao::machine::{Machine, Setup};
use egao::replay::{Log, Placement, Replay, Timeline};

use super::carts::play;
use crate::programs::value;

const MAP: &str = "maps/level1.tmx";
const CLASSES: [&str; 11] = [
    "RAFT", "SLAB", "SNAIL", "BURR", "FROG", "MOTH", "DRIP", "MUSHROOM", "STAR", "LANTERN", "SIGN",
];

/// The number of an object in the map, and where its sprite is.
type Object = (usize, [f64; 2]);

struct Level {
    cart: Cart,
    timeline: Timeline,
    map: String,
}

impl Level {
    /// Wick has lit a lantern, taken the star with id 5, and defeated the snail with id 4.
    fn half_played() -> Level {
        Level::at_frame(1130)
    }

    fn at_frame(frames: u64) -> Level {
        let replay = include_str!("../../../carts/platformer/replays/whole-game.replay");
        let log = Log::of(&Replay::parse(replay).unwrap());
        let cart = bundled::open("platformer", None).unwrap();
        let mut timeline = Timeline::new(Machine::new(&cart, &Setup::default()));
        for frame in 0..frames {
            timeline.step(&log.input(frame));
        }
        let map = String::from_utf8_lossy(&cart.store.bytes(MAP).unwrap()).into_owned();
        Level { cart, timeline, map }
    }

    fn number(&self, expression: &str) -> usize {
        value(self.timeline.machine(), expression).parse().unwrap()
    }

    /// The objects that show. The library must count the same ones as alive.
    fn objects(&self) -> Vec<Object> {
        let sprites = &self.timeline.machine().hardware.video.screens[0].sprites;
        let mut objects = Vec::new();
        for class in CLASSES {
            let pool = self.number(class) + 1..=self.number(&format!("__ILAST%[{class}]"));
            let mut count = 0;
            for (number, sprite) in sprites.iter().filter(|(number, _)| pool.contains(number)) {
                assert_eq!(self.number(&format!("__ALIVE%[{number}]")) == 1, sprite.visible);
                if sprite.visible {
                    count += 1;
                    let object = self.number(&format!("SPVAR({number},F_OBJECT)"));
                    objects.push((object, sprite.position));
                }
            }
            assert_eq!(self.number(&format!("__COUNT%[{class}]")), count, "{class}");
        }
        objects
    }

    #[track_caller]
    fn save(&mut self) -> Applied {
        let cart = self.cart.reload([(MAP, &*self.map)]).unwrap();
        let applied = self.timeline.edit(&cart, Placement::Add).unwrap();
        assert!(applied.missed.is_none(), "{applied:?}");
        applied
    }

    /// Gives what the objects should be once the map is saved.
    fn delete(&mut self, id: usize, objects: &[Object]) -> Vec<Object> {
        let start = self.map.find(&format!("<object id=\"{id}\"")).unwrap();
        let deleted = self.map[..start].matches("<object id").count();
        let rest = &self.map[start + 1..];
        let length = rest.find("<object id").or(rest.find("</objectgroup")).unwrap();
        self.map.replace_range(start..=start + length, "");
        let others = objects.iter().filter(|&&(object, _)| object != deleted);
        others.map(|&(object, place)| (object - usize::from(object > deleted), place)).collect()
    }

    fn add(&mut self, class: &str) {
        let object =
            format!(r#"<object id="99" type="{class}" x="992" y="80" width="16" height="16"/>"#);
        self.map = self.map.replace("</objectgroup>", &format!("{object}</objectgroup>"));
    }
}

#[test]
fn each_object_that_is_deleted_goes_and_the_others_stay_as_they_are() {
    for order in [[4, 11, 9, 13, 5, 7, 2, 16, 17], [11, 14, 19, 23, 22, 5, 4, 15, 10]] {
        let mut level = Level::half_played();
        for id in order {
            let expected = level.delete(id, &level.objects());
            level.save();
            assert_eq!(level.objects(), expected, "object {id}");
            play(&mut level.timeline, 3);
        }
    }
}

#[test]
fn objects_are_deleted_all_through_a_level() {
    for frame in (600..=2000).step_by(100) {
        let mut level = Level::at_frame(frame);
        assert_eq!(level.number("LEVEL"), 1);
        let mut expected = level.objects();
        for id in [11, 7] {
            expected = level.delete(id, &expected);
            level.save();
            assert_eq!(level.objects(), expected, "object {id} at frame {frame}");
        }
    }
}

#[test]
fn a_level_that_is_over_takes_an_edit_and_the_next_stays_as_it_is() {
    let mut level = Level::at_frame(2600);
    let before = level.objects();
    assert_eq!(level.number("LEVEL"), 2);
    level.delete(6, &[]);
    level.save();
    assert_eq!(level.objects(), before);
}

#[test]
fn one_save_may_delete_add_and_move_objects_of_several_classes() {
    let mut level = Level::half_played();
    let mut expected = level.objects();
    for id in [11, 9, 13] {
        expected = level.delete(id, &expected);
    }
    level.add("sign");
    expected.push((21, [1000.0, 96.0]));
    level.map = level.map.replace(r#"x="2272" y="256""#, r#"x="2200" y="256""#);
    expected.iter_mut().find(|(_, place)| *place == [2280.0, 272.0]).unwrap().1[0] = 2208.0;
    level.save();
    assert_eq!(level.objects(), expected);
}

#[test]
fn an_object_that_is_added_appears_and_scrolls_with_the_map() {
    let mut level = Level::half_played();
    for (class, y) in [("snail", 96.0), ("star", 88.0), ("slab", 96.0)] {
        let before = level.objects();
        let added = level.number("MAP_OBJECTS");
        level.add(class);
        level.save();
        let (new, old): (Vec<Object>, Vec<Object>) =
            level.objects().into_iter().partition(|&(object, _)| object == added);
        assert_eq!((new, old), (vec![(added, [1000.0, y])], before), "{class}");
        play(&mut level.timeline, 3);
    }
    level.timeline.execute("VAR ANCHOR_X:SPOFS SLAB OUT ANCHOR_X,").unwrap();
    assert_eq!(level.number("-ANCHOR_X"), level.number("MAP_CAMERAX"));
}

#[test]
fn a_star_a_moth_and_a_raft_go_to_their_new_places_and_are_not_said_to_be_kept() {
    // By the later frame, Wick has been sent home once, which is set-up too.
    for frame in [300, 1130] {
        let mut moved = Level::at_frame(frame);
        let mut unmoved = Level::at_frame(frame);
        for (old, new) in [("2048", "2008"), ("1888", "1848"), ("1792", "1752")] {
            moved.map = moved.map.replace(&format!(r#"x="{old}""#), &format!(r#"x="{new}""#));
        }
        assert_eq!(moved.save().kept, [], "frame {frame}");
        play(&mut moved.timeline, 3);
        play(&mut unmoved.timeline, 3);
        let xs = |objects: Vec<Object>| objects.iter().map(|(_, [x, _])| x).sum::<f64>();
        assert_eq!(xs(unmoved.objects()) - xs(moved.objects()), 120.0, "frame {frame}");
    }
}

#[test]
fn an_object_that_the_game_has_moved_or_taken_is_kept_and_the_user_is_told() {
    let mut level = Level::half_played();
    for place in [r#"x="1536" y="272""#, r#"x="592" y="272""#, r#"x="944" y="112""#] {
        let before = level.objects();
        level.map = level.map.replace(place, r#"x="1620" y="176""#);
        let applied = level.save();
        assert!(matches!(applied.kept[..], [Part::Sprite(_)]), "{place}: {applied:?}");
        assert_eq!(level.objects(), before, "{place}");
    }
}
