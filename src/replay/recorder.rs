//! Turns a play into a replay, which it verifies by running it beside what was played.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};

use super::checks::Checks;
use super::format::{Action, Cue, Directive, Hashes, Replay, Setting, rewrite};
use super::log::Log;
use super::playback::Playback;
use super::stored_pictures::StoredPictures;
use super::timeline::Timeline;
use crate::cart::{Cart, SlotNumber};
use crate::chips::FRAMES_A_SECOND;
use crate::machine::{Machine, Setup, Status};

/// What is recorded, and how the replay is to name it.
pub struct RecordingHeader<'a> {
    /// The cart, with the saved data of its launch. The recorder reads its folder again.
    pub cart: &'a Cart,
    pub setup: &'a Setup,
    /// The `cart`, `entry` and `slot` lines.
    pub name: String,
    pub entry: Option<String>,
    pub slots: Vec<(SlotNumber, String)>,
    /// The replay that is recorded over, whose expectations and comments stay.
    pub old: Replay,
}

pub struct Recording {
    pub text: String,
    /// The last frame and the sketches, unless the replay has `checks off`.
    pub picture: Option<StoredPictures>,
    /// Fewer than were played, if the program finished or failed sooner.
    pub frames: u64,
    pub ends_in_error: bool,
    /// The first frame at which the replay is seen to differ from the play, as it may after edits.
    pub first_difference: Option<u64>,
}

/// A recorder works on copies of the machine, a frame at a time, so that play can go on meanwhile.
pub struct Recorder {
    cart: Cart,
    old: Replay,
    /// The first line, and the settings.
    head: Vec<Directive>,
    /// The log as it is read back from the replay's text.
    replay_log: Log,
    /// The log of the play itself, which also has the live edits.
    play_log: Rc<Log>,
    frames: u64,
    runs: Runs,
    /// How the play really ended.
    ending: Hashes,
    comparison: Comparison,
    checks: Checks,
    /// Whether the last frame is to be stored beside the replay.
    keeps_picture: bool,
}

#[derive(Clone)]
struct Runs {
    replay: Playback,
    play: Playback,
}

/// The runs are compared each second, and then frame by frame in the first second that differs.
enum Comparison {
    AgreedAt(Runs),
    SearchingFrom(Runs),
    DifferedAt(u64),
}

impl Recorder {
    /// Records a timeline up to its present.
    pub fn new(timeline: &Timeline, header: RecordingHeader) -> Result<Self> {
        let (start, log) = timeline.playback_before(0);
        Self::between(start.machine, timeline.machine(), log, header)
    }

    /// Records the play that took a machine from `start` to `end`.
    pub fn between(
        start: Machine,
        end: &Machine,
        log: Rc<Log>,
        header: RecordingHeader,
    ) -> Result<Self> {
        let RecordingHeader { cart, setup, name, entry, slots, old } = header;
        let frames = end.frame();
        ensure!(frames > 0, "no frame has run, so there is nothing to record");
        let cart = cart.reload([])?;
        let mut settings = vec![Setting::Cart(name)];
        settings.extend(entry.map(Setting::Entry));
        settings.extend(slots.into_iter().map(|(slot, file)| Setting::Slot(slot, file)));
        settings.extend([
            Setting::Seed(setup.seed),
            Setting::Clock(setup.clock),
            Setting::Speed(setup.speed.unwrap_or(cart.speed)),
            Setting::AskDialogs(!setup.dialogs_answer_yes),
        ]);
        let mut head = vec![Directive::Format(setup.budgets)];
        head.extend(settings.into_iter().map(Directive::Setting));
        let draft = rewrite(&Replay::default(), |_| true, &directives(&head, &log, frames, []));
        let draft = Replay::parse(&draft).context("the play does not fit in a replay")?;
        let replay = Playback::new(Machine::new(&cart, &draft.setup()));
        let runs = Runs { replay, play: Playback::with_edits(start) };
        Ok(Self {
            cart,
            old,
            head,
            replay_log: Log::of(&draft),
            play_log: log,
            frames,
            ending: Playback::new(end.clone()).hashes(),
            comparison: Comparison::AgreedAt(runs.clone()),
            runs,
            checks: Checks::default(),
            keeps_picture: true,
        })
    }

    /// Makes a replay that is whole as one file: it has only a hash of its last frame.
    pub fn without_picture(self) -> Self {
        Self { keeps_picture: false, ..self }
    }

    /// From 0 to 1.
    pub fn progress(&self) -> f32 {
        self.runs.replay.frame() as f32 / self.frames as f32
    }

    /// Does one frame's work, and after the last gives the recording.
    pub fn advance(&mut self) -> Option<Recording> {
        if let Comparison::SearchingFrom(runs) = &mut self.comparison {
            runs.replay.step(&self.replay_log);
            runs.play.step(&self.play_log);
            if !runs.agree() || runs.replay.frame() == self.runs.replay.frame() {
                self.comparison = Comparison::DifferedAt(runs.replay.frame() - 1);
            }
        } else if self.is_over() {
            return Some(self.recording());
        } else {
            self.step();
        }
        None
    }

    pub fn finish(mut self) -> Recording {
        loop {
            if let Some(recording) = self.advance() {
                return recording;
            }
        }
    }

    fn is_over(&self) -> bool {
        let replay = &self.runs.replay;
        replay.frame() == self.frames || replay.frame() > 0 && replay.is_finished(&self.replay_log)
    }

    fn step(&mut self) {
        self.runs.replay.step(&self.replay_log);
        self.checks.observe(&self.runs.replay);
        let is_due = self.runs.replay.frame().is_multiple_of(FRAMES_A_SECOND) || self.is_over();
        if let Comparison::AgreedAt(agreed) = &self.comparison {
            self.runs.play.step(&self.play_log);
            if is_due {
                self.comparison = if self.runs.agree() {
                    Comparison::AgreedAt(self.runs.clone())
                } else {
                    Comparison::SearchingFrom(agreed.clone())
                };
            }
        }
    }

    fn recording(&mut self) -> Recording {
        let replay = &self.runs.replay;
        let frames = replay.frame();
        let saves = self.cart.store.saves_read().into_iter();
        let saves = saves.map(|(name, file)| Directive::Setting(Setting::Saved(name, file)));
        let checks = std::mem::take(&mut self.checks);
        let finished = self.old.wants_checks().then(|| checks.finish(replay, &self.cart));
        let (mut checks, picture) = finished.unzip();
        for check in checks.iter_mut().flatten() {
            if let Directive::Cue(Cue { action: Action::Check { png, .. }, .. }) = check {
                *png &= self.keeps_picture;
            }
        }
        let added = saves.chain(checks.into_iter().flatten());
        let fresh = directives(&self.head, &self.replay_log, frames, added);
        let first_difference = match self.comparison {
            Comparison::DifferedAt(frame) => Some(frame),
            _ => (frames == self.frames && replay.hashes() != self.ending).then_some(frames - 1),
        };
        Recording {
            text: rewrite(&self.old, is_recorded_over, &fresh),
            picture: picture.filter(|_| self.keeps_picture),
            frames,
            ends_in_error: matches!(replay.machine.status(), Status::Failed(_)),
            first_difference,
        }
    }
}

impl Runs {
    fn agree(&self) -> bool {
        self.replay.machine.is_running() == self.play.machine.is_running()
            && self.replay.hashes() == self.play.hashes()
    }
}

/// A whole replay of the first frames of a log, in order.
fn directives(
    head: &[Directive],
    log: &Log,
    frames: u64,
    added: impl IntoIterator<Item = Directive>,
) -> Vec<Directive> {
    let cues = log.cues().into_iter().filter(|cue| cue.first < frames);
    let mut all = head.to_vec();
    all.extend(cues.chain([Cue::at(frames - 1, Action::End)]).map(Directive::Cue));
    all.extend(added);
    all.sort_by_key(Directive::place);
    all
}

fn is_recorded_over(directive: &Directive) -> bool {
    match directive {
        Directive::Setting(Setting::Checks(_)) => false,
        Directive::Cue(cue) => !cue.action.is_expectation(),
        _ => true,
    }
}
