//! A timeline with the picture of its present frame.

use std::ops::{Deref, DerefMut};

use crate::chips::picture::Picture;
use crate::replay::Timeline;

/// Any way of changing the timeline also drops the picture, so the two cannot get out of step.
pub struct Present {
    timeline: Timeline,
    picture: Picture,
    is_composed: bool,
}

impl Present {
    pub fn new(timeline: Timeline) -> Self {
        Self { timeline, picture: Picture::default(), is_composed: false }
    }

    pub fn picture(&mut self) -> &Picture {
        if !self.is_composed {
            self.timeline.machine().compose(&mut self.picture);
            self.is_composed = true;
        }
        &self.picture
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
        self.is_composed = false;
        &mut self.timeline
    }
}
