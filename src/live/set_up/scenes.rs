//! Follows a game with one loop from scene to scene, by the values of its scene variables.

use foldhash::HashSet;

use super::observation::Observation;
use super::regions::action_at;
use crate::basic::{Cue, VariableName, Vm};
use crate::live::text::variables::assigned;

/// What a branch has done to the game's scene.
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

pub struct Scenes<'a> {
    game: &'a Vm,
    variables: HashSet<VariableName>,
}

impl<'a> Scenes<'a> {
    pub fn of(game: &'a Vm) -> Scenes<'a> {
        let mut variables = HashSet::default();
        for id in game.statements_with(Cue::SceneChange) {
            let (Some(program), Some(action)) = (game.program(id.slot), action_at(game, id)) else {
                continue;
            };
            variables.extend(assigned(id.routine, action).map(|it| it.name(program, id.slot)));
        }
        Scenes { game, variables }
    }

    /// The scene variables that have different values in two machines. One that an edit has renamed
    /// has no value under its old name, and is left out.
    pub fn differing(&self, a: &Vm, b: &Vm) -> Vec<VariableName> {
        let differs =
            |it: &&VariableName| value(a, it).zip(value(b, it)).is_some_and(|(a, b)| a != b);
        self.variables.iter().filter(differs).cloned().collect()
    }

    /// What the stretch at `index` has done to the scene. `stretches` are in the order in which they ran.
    pub fn passage(&self, stretches: &[&Observation], index: usize) -> Passage {
        let start = &stretches[index].start.machine.vm;
        let end = |index: usize| &stretches[index].end.machine.vm;
        let changed = self.differing(start, end(index));
        if changed.is_empty() {
            return Passage::None;
        }
        let is_in_scene = |vm: &Vm| changed.iter().all(|it| value(vm, it) == value(start, it));
        let mut since = (index + 1..stretches.len()).map(end).chain([self.game]);
        if !since.any(is_in_scene) {
            return Passage::Onward;
        }
        let has_way_in = index.checked_sub(1).map(end).is_none_or(is_in_scene);
        if has_way_in { Passage::RoundTrip } else { Passage::Orphaned }
    }
}

/// A variable's number, or the characters of its string.
fn value(vm: &Vm, variable: &VariableName) -> Option<Vec<f64>> {
    let numbers = vm.numbers_in(variable).unwrap_or_default();
    Some([numbers, vm.items_in(variable)].concat()).filter(|all| !all.is_empty())
}
