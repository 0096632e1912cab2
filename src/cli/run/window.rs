//! `egao run` in a window.

use anyhow::Result;

use super::{Args, Played};
use crate::host::launch::Launch;
use crate::host::saver::Saver;
use crate::host::{terminal, window};
use crate::replay::{Log, Replay};

pub fn play(
    args: &Args,
    launch: Launch,
    replay: Option<&Replay>,
    writer: Option<Saver>,
) -> Result<Played> {
    let (mut over, mut failure) = (None, Ok(()));
    let tape = args.outputs.tape(|add_frame| {
        let mut desk = window::desk(crate::cli::new::make_starter)?;
        // After one failure the tape takes no more, but the game goes on.
        desk.on_frame = Box::new(|machine| {
            if failure.is_ok() {
                failure = add_frame(machine);
            }
        });
        if args.print {
            desk.print =
                if args.json { terminal::write_notice } else { |text| drop(terminal::write(text)) };
        }
        (desk.fixed_seed, desk.fixed_speed) = (args.cart.seed, launch.setup.speed);
        let saver = writer.or_else(|| replay.is_none().then(|| desk.user_saver(&launch.place)));
        let game = desk.adopt(launch.clone(), saver);
        let (desk, game, timeline) = window::play(desk, game, |studio| {
            studio.is_muted = args.mute;
            replay.into_iter().for_each(|replay| studio.play_log(Log::of(replay)));
            args.frames_until_pause().into_iter().for_each(|frames| studio.pause_after(frames));
            args.frames.into_iter().for_each(|frames| studio.quit_after(frames));
        })?;
        over = Some((desk.launch_of(&game).unwrap_or(launch), timeline));
        Ok(None)
    })?;
    failure.unwrap_or_else(|error| terminal::notice(format_args!("egao: {error:#}")));
    let (launch, timeline) = over.expect("the tape has run the game");
    let (start, log) = timeline.playback_before(0);
    Ok(Played { launch, start: Some(start.machine), end: timeline.machine().clone(), log, tape })
}
