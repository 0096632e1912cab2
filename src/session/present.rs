//! A timeline with the picture of its present frame.

use std::ops::{Deref, DerefMut};
use std::time::Duration;

use super::preview::Preview;
use crate::builtins::Hardware;
use crate::chips::compositor::Progress;
use crate::chips::picture::Picture;
use crate::chips::video::UPPER_WIDTH;
use crate::platform::Platform;
use crate::replay::{Timeline, picture};

/// How much longer a costly picture is worked on, before it is left for the next refresh.
const COMPOSING_TIME: Duration = Duration::from_millis(6);

/// Any way of changing the timeline also drops the picture, so the two cannot get out of step.
pub struct Present {
    timeline: Timeline,
    picture: Picture,
    /// Whether the latest picture to be begun is that of the present frame.
    is_current: bool,
    /// The picture that is to replace `picture`. It is kept between frames for its memory.
    draft: Picture,
    /// The hardware that `draft` shows and how far it has got, while it is incomplete.
    unfinished: Option<(Hardware, Progress)>,
    revision: u64,
    preview: Option<Preview>,
}

impl Present {
    pub fn new(timeline: Timeline) -> Self {
        Self {
            timeline,
            picture: Picture::default(),
            is_current: false,
            draft: Picture::default(),
            unfinished: None,
            revision: 0,
            preview: None,
        }
    }

    /// Differs whenever the timeline may have changed.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Unlike other changes to the timeline, this keeps the picture and the revision.
    pub fn free_old_snapshots(&mut self) {
        self.timeline.free_old_snapshots();
    }

    pub fn previewed_revision(&self) -> Option<u64> {
        self.preview.as_ref().map(|preview| preview.revision)
    }

    pub fn set_preview(&mut self, preview: Option<Preview>) {
        self.is_current &= self.preview.is_none() && preview.is_none();
        self.preview = preview;
    }

    /// The picture of the present frame, however long that takes.
    pub fn picture(&mut self) -> &Picture {
        if !self.is_current {
            self.begin_picture();
        }
        while !self.compose_slice() {}
        &self.picture
    }

    /// The latest picture that is complete. One that is too costly to compose at once is spread over
    /// several calls, and the frames that pass meanwhile are never composed.
    pub fn timely_picture(&mut self, platform: &dyn Platform) -> &Picture {
        if !self.is_current && self.unfinished.is_none() {
            self.begin_picture();
        }
        if !self.compose_slice() {
            let deadline = platform.elapsed() + COMPOSING_TIME;
            while !self.compose_slice() && platform.elapsed() < deadline {}
        }
        self.match_screens();
        &self.picture
    }

    /// Whether [`timely_picture`](Self::timely_picture) has yet to give the present frame.
    pub fn is_picture_behind(&self) -> bool {
        !self.is_current || self.unfinished.is_some()
    }

    fn begin_picture(&mut self) {
        let mut hardware = self.timeline.machine().hardware.clone();
        if let Some(preview) = &self.preview {
            preview.apply(&mut hardware);
        }
        self.unfinished = Some((hardware, Progress::default()));
        self.is_current = true;
    }

    /// Returns whether no picture is left unfinished.
    fn compose_slice(&mut self) -> bool {
        if let Some((hardware, progress)) = &mut self.unfinished
            && hardware.compose_slice(&mut self.draft, progress)
        {
            std::mem::swap(&mut self.picture, &mut self.draft);
            self.unfinished = None;
        }
        self.unfinished.is_none()
    }

    /// The window is laid out for the present frame's screens, so an earlier picture must have their size.
    fn match_screens(&mut self) {
        let height = self.timeline.machine().hardware.picture_height();
        self.picture = picture::resized(std::mem::take(&mut self.picture), UPPER_WIDTH, height);
    }
}

impl Deref for Present {
    type Target = Timeline;

    fn deref(&self) -> &Timeline {
        &self.timeline
    }
}

impl DerefMut for Present {
    fn deref_mut(&mut self) -> &mut Timeline {
        self.is_current = false;
        self.revision += 1;
        &mut self.timeline
    }
}
