//! Draws a sound's samples.

use crate::platform::Area;
use crate::ui::{Ui, theme};

/// A column of a long sound is judged by no more than this many of its samples.
const SAMPLES_A_COLUMN: usize = 256;

/// `played` is the sample that is heard just now.
pub fn draw(ui: &mut Ui, area: Area, samples: &[i16], played: Option<i32>) {
    ui.fill(area, theme::BACKDROP);
    let middle = area.middle().1;
    ui.fill(Area { y: middle, height: 1, ..area }, theme::EDGE);
    let y_of = |sample: i16| middle - i32::from(sample) * area.height / (1 << 16);
    let first_of =
        |column: i32| (samples.len() as u64 * column as u64 / area.width as u64) as usize;
    for column in 0..area.width {
        // The columns share a sample, so that the line has no gaps.
        let start = first_of(column);
        let part = &samples[start..samples.len().min(first_of(column + 1) + 1)];
        let judged = part.iter().step_by(part.len() / SAMPLES_A_COLUMN + 1).copied();
        let top = y_of(judged.clone().max().unwrap_or(0));
        let bottom = y_of(judged.min().unwrap_or(0));
        let is_played = played.is_some_and(|played| start < played as usize);
        let colour = if is_played { theme::ACCENT } else { theme::BUILTIN };
        ui.fill(Area::new(area.x + column, top, 1, bottom - top + 1), colour);
    }
}
