//! The window's loop: events to the studio, sixty ticks a second, and its pixels to the screen.

mod gamepads;
mod keyboard;
mod pace;
mod surface;
mod x11;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::desk::{Desk, MakeStarter};
use super::disk::home;
use crate::chips::video::{SCREEN_HEIGHT, UPPER_WIDTH};
use crate::replay::Timeline;
use crate::studio::{Game, Host, Request, Studio, Tone};
use gamepads::Gamepads;
use pace::Pace;
use surface::Surface;

/// The part of a frame that seeks and exports may fill.
const WORKING_TIME: Duration = Duration::from_millis(11);
/// minifb does not say when a window has been uncovered, so all of it is sent this often.
const REFRESH: Duration = Duration::from_millis(500);

/// A desk for the folder that egao was started in.
pub fn desk<'a>(make_starter: MakeStarter) -> Result<Desk<'a>> {
    let working = std::env::current_dir().context("the working folder has gone")?;
    Ok(Desk::new(&working, &home()?, make_starter))
}

/// Opens the console on its shelf of carts.
pub fn shelf(make_starter: MakeStarter) -> Result<()> {
    let mut desk = desk(make_starter)?;
    let blank = desk.open(Request::Blank)?;
    play(desk, blank, Studio::open_shelf).map(drop)
}

/// Runs a game in a window until that is closed. `prepare` comes before the first frame.
pub fn play<'a>(
    mut desk: Desk<'a>,
    game: Game,
    prepare: impl FnOnce(&mut Studio<Desk<'a>>),
) -> Result<(Desk<'a>, Game, Timeline)> {
    let settings = desk.settings();
    let scale = settings.scale as usize;
    let surface = Surface::open((UPPER_WIDTH * scale, SCREEN_HEIGHT * scale))?;
    desk.connect_devices();
    let mut studio = Studio::new(desk, settings, game);
    prepare(&mut studio);
    let outcome = run(&mut studio, surface);
    let (mut desk, game, timeline) = studio.close();
    desk.finish_exports();
    outcome.map(|()| (desk, game, timeline))
}

fn run(studio: &mut Studio<Desk>, mut surface: Surface) -> Result<()> {
    // Ctrl+C in the terminal closes the window, so that a recording is written. A second ends egao.
    let is_interrupted = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGHUP, is_interrupted.clone())?;
    for signal in [SIGINT, SIGTERM] {
        flag::register_conditional_default(signal, is_interrupted.clone())?;
        flag::register(signal, is_interrupted.clone())?;
    }
    let mut gamepads = None;
    let (mut pace, mut presented) = (Pace::new(Instant::now()), Instant::now());
    loop {
        surface.poll();
        // What was typed just before the window closed is not lost.
        surface.events.drain(..).for_each(|event| studio.handle(event));
        if !surface.is_open() || studio.has_quit() || is_interrupted.load(Ordering::Relaxed) {
            return Ok(());
        }
        let now = Instant::now();
        let due = pace.take_due(now);
        studio.host.deadline = now + WORKING_TIME;
        for tick in 0..due {
            // A machine too slow for 60 frames a second slows the game, and not the keys.
            if tick == 0 || studio.host.has_time() && !studio.has_quit() {
                studio.tick();
            }
        }
        if due > 0 {
            let is_old = now > presented + REFRESH;
            if surface.show(studio, is_old)? {
                presented = now;
            }
        }
        std::thread::sleep(pace.next().saturating_duration_since(Instant::now()));
        // Looking for gamepads takes a while, so it waits until the first frame is up.
        if let Some(news) = gamepads.get_or_insert_with(Gamepads::open).poll(&mut surface.events) {
            studio.host.say(Tone::Plain, news);
        }
    }
}
