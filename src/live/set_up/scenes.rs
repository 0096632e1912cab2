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

    /// `later` are the stretches that have run since the branch.
    pub fn passage(
        &self,
        branch: &Observation,
        later: impl Iterator<Item = &'a Observation>,
    ) -> Passage {
        let start = &branch.start.machine.vm;
        let changed = self.differing(start, &branch.end.machine.vm);
        if changed.is_empty() {
            return Passage::None;
        }
        let is_back = |vm: &Vm| changed.iter().all(|it| value(vm, it) == value(start, it));
        let mut since = later.map(|it| &it.end.machine.vm).chain([self.game]);
        if since.any(is_back) { Passage::RoundTrip } else { Passage::Onward }
    }
}

/// A variable's number, or the characters of its string.
fn value(vm: &Vm, variable: &VariableName) -> Option<Vec<f64>> {
    let numbers = vm.numbers_in(variable).unwrap_or_default();
    Some([numbers, vm.items_in(variable)].concat()).filter(|all| !all.is_empty())
}
