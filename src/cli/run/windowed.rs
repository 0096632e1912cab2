//! `egao run` in a window.

use std::cell::RefCell;
use std::rc::Rc;

use anyhow::Result;

use super::{Args, Played};
use crate::cli::window;
use crate::platform::Platform;
use crate::platform::desktop::{Desktop, terminal};
use crate::project::{Project, RunConfig, SaveTarget};
use crate::replay::{Log, Replay};
use crate::session::Session;
use crate::studio::Studio;

pub fn play(
    args: &Args,
    config: RunConfig,
    replay: Option<&Replay>,
    target: SaveTarget,
) -> Result<Played> {
    let desktop = Rc::new(match (args.print, args.json) {
        (false, _) => Desktop::default(),
        (true, true) => Desktop::printing_to(terminal::write_log),
        (true, false) => Desktop::printing_to(terminal::print),
    });
    if args.fullscreen {
        desktop.toggle_full_screen();
    }
    let mut project = Project::new(desktop.clone(), config.clone(), target)?;
    project.fixed_seed = args.cart.seed;

    let mut session = Session::new(project);
    session.audio.is_muted = args.mute;
    session.frame_limit = args.frames;
    if let Some(replay) = replay {
        session.play_log(Log::of(replay));
    }
    if let Some(frames) = args.frames_until_pause() {
        session.pause_after(frames);
    }
    let capture = Rc::new(RefCell::new(args.outputs.start_capture()?));
    let mut sink = Some(capture.clone());
    session.on_frame = Box::new(move |machine| {
        // After one failure the capture takes no more, but the game goes on.
        if let Some(Err(error)) =
            sink.as_ref().map(|capture| capture.borrow_mut().add_frame(machine))
        {
            terminal::log(format_args!("egao: {error:#}"));
            sink = None;
        }
    });

    let mut studio = Studio::new(session);
    // This is the command that a failing test gives for watching it.
    if replay.is_some() && args.pause_at.is_some() {
        studio.open_debugger();
    }
    let session = window::run(&desktop, studio)?;
    let last = &session.project.config;
    let (start, log) = session.timeline().playback_before(0);
    Ok(Played {
        config: if last.is_untitled() { config } else { last.clone() },
        start: Some(start.machine),
        end: session.machine().clone(),
        log,
        capture: capture.take(),
        has_lost_work: session.project.has_lost_work,
    })
}
