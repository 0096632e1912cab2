//! Plays the machine's sound on the default device. The device never drives the machine:
//! with none, or with one that goes away, every frame runs just the same.

mod device;
mod feed;

use crate::chips::sound::{FRAME_SAMPLES, Sound, Synth};
use device::News;
use rtrb::Producer;
use std::sync::mpsc::{self, Receiver, Sender};

pub struct Speaker {
    synth: Synth,
    volume: f32,
    /// The volume at the end of the last frame, from which the next one glides.
    last_volume: f32,
    queue: Option<Producer<[f32; 2]>>,
    news: Receiver<News>,
    notice: Option<String>,
    /// Dropping it ends the device's thread.
    _alive: Sender<()>,
}

impl Speaker {
    /// Returns at once. A thread opens the device, and keeps trying if it is missing or lost.
    pub fn open() -> Self {
        let (sender, news) = mpsc::channel();
        let (alive, owner) = mpsc::channel();
        let thread = std::thread::Builder::new()
            .name("sound".into())
            .spawn(move || device::serve(&sender, &owner));
        let notice = thread.err().map(|_| device::MISSING.into());
        Self {
            synth: Synth::default(),
            volume: 1.0,
            last_volume: 1.0,
            queue: None,
            news,
            notice,
            _alive: alive,
        }
    }

    /// A linear gain, from 0 to 1.
    pub fn set_volume(&mut self, volume: f32) {
        self.volume = if volume > 0.0 { volume.min(1.0) } else { 0.0 };
    }

    /// Queues the frame that `sound` has just played. When frames stop coming, the sound fades out.
    pub fn play(&mut self, sound: &Sound) {
        self.read_news();
        let Some(queue) = self.queue.as_mut().filter(|queue| !queue.is_abandoned()) else { return };
        let from = std::mem::replace(&mut self.last_volume, self.volume);
        let samples = self.synth.render(sound).iter().zip(1..).map(|(sample, at)| {
            sample
                .map(|side| side * (from + (self.volume - from) * at as f32 / FRAME_SAMPLES as f32))
        });
        // The queue is full only when the device has stopped taking from it.
        if let Ok(room) = queue.write_chunk_uninit(FRAME_SAMPLES) {
            room.fill_from_iter(samples);
        }
    }

    /// A line for the user, the first time that the device is missing or lost.
    pub fn take_notice(&mut self) -> Option<String> {
        self.read_news();
        self.notice.take()
    }

    fn read_news(&mut self) {
        for news in self.news.try_iter() {
            match news {
                News::Queue(queue) => self.queue = Some(queue),
                News::Notice(line) => self.notice = Some(line.into()),
            }
        }
    }
}
