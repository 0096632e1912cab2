//! Follows a game from scene to scene. A scene is a loop or, in a game with one loop, a value of its
//! scene variables.

use foldhash::HashSet;

use super::observation::Observation;
use super::regions::action_at;
use super::stretch::{End, Stretch};
use crate::basic::{Cue, VariableName, Vm};
use crate::live::text::variables::assigned;

/// What a stretch has done to the game's scene.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passage {
    None,
    /// It has led the game on, as the start of a new game does.
    Onward,
    /// The game has since come back to the scene that it left, as after a death or a pause.
    RoundTrip,
    /// As `RoundTrip`, but the way into that scene is forgotten, since the game has taken it again.
    /// An example is the end of a first pause, once the game has been paused a second time.
    Orphaned,
}

/// The stretches in the order in which they ran.
pub type Journey<'a> = [(&'a Stretch, &'a Observation)];

pub struct Scenes<'a> {
    game: &'a Vm,
    variables: HashSet<VariableName>,
}

/// The variables by which a game picks its scene.
pub fn scene_variables(game: &Vm) -> HashSet<VariableName> {
    let mut variables = HashSet::default();
    for id in game.statements_with(Cue::SceneChange) {
        let (Some(program), Some(action)) = (game.program(id.slot), action_at(game, id)) else {
            continue;
        };
        variables.extend(assigned(id.routine, action).map(|it| it.name(program, id.slot)));
    }
    variables
}

impl<'a> Scenes<'a> {
    pub fn of(game: &'a Vm) -> Scenes<'a> {
        Scenes { game, variables: scene_variables(game) }
    }

    /// The scene variables that have different values in two machines. One that an edit has renamed
    /// has no value under its old name, and is left out.
    pub fn differing(&self, a: &Vm, b: &Vm) -> Vec<VariableName> {
        let differs =
            |it: &&VariableName| value(a, it).zip(value(b, it)).is_some_and(|(a, b)| a != b);
        self.variables.iter().filter(differs).cloned().collect()
    }

    /// What the stretch at `index` has done to the scene.
    pub fn passage(&self, journey: &Journey, index: usize) -> Passage {
        let (stretch, observation) = journey[index];
        if let Some(from) = &stretch.route.from {
            let has_come_back = ends_at(&journey[index..], &End::AtLoop(from.clone()));
            return if has_come_back { Passage::RoundTrip } else { Passage::Onward };
        }
        let start = &observation.start.machine.vm;
        let end = |index: usize| &journey[index].1.end.machine.vm;
        let changed = self.differing(start, end(index));
        if changed.is_empty() {
            return Passage::None;
        }
        let is_in_scene = |vm: &Vm| agree_in(&changed, vm, start);
        let mut since = (index + 1..journey.len()).map(end).chain([self.game]);
        if !since.any(is_in_scene) {
            return Passage::Onward;
        }
        let has_way_in = index.checked_sub(1).map(end).is_none_or(is_in_scene);
        if has_way_in { Passage::RoundTrip } else { Passage::Orphaned }
    }

    /// Whether the stretch at `index` leads back to a scene that the game has been in, as a death does.
    pub fn is_way_back(&self, journey: &Journey, index: usize) -> bool {
        let (stretch, observation) = journey[index];
        let (route, earlier) = (&stretch.route, &journey[..index]);
        if let Some(from) = &route.from {
            return from == route.end.region() || ends_at(earlier, &route.end);
        }
        let [start, end] = [&observation.start, &observation.end].map(|it| &it.machine.vm);
        let changed = self.differing(start, end);
        !changed.is_empty()
            && earlier.iter().any(|(_, it)| agree_in(&changed, &it.end.machine.vm, end))
    }
}

fn ends_at(journey: &Journey, end: &End) -> bool {
    journey.iter().any(|(stretch, _)| stretch.route.end == *end)
}

fn agree_in(variables: &[VariableName], a: &Vm, b: &Vm) -> bool {
    variables.iter().all(|it| value(a, it) == value(b, it))
}

/// A variable's number, or the characters of its string.
fn value(vm: &Vm, variable: &VariableName) -> Option<Vec<f64>> {
    let numbers = vm.numbers_in(variable).unwrap_or_default();
    Some([numbers, vm.items_in(variable)].concat()).filter(|all| !all.is_empty())
}
