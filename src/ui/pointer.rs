//! Which widget the pointer is over, presses, drags and scrolls.

use std::time::Duration;

use crate::platform::{Modifiers, MouseButton, Point};

const DOUBLE_CLICK: Duration = Duration::from_millis(400);
pub(super) const LINES_A_NOTCH: i32 = 3;

/// A press of a mouse button.
#[derive(Clone, Copy)]
pub struct Press {
    pub at: Point,
    pub button: MouseButton,
    pub modifiers: Modifiers,
    /// 2 for the second of a double click, and so on.
    pub clicks: u32,
}

/// A button that has been pressed on a widget and is still held, and where the pointer is now.
#[derive(Clone, Copy)]
pub struct Drag {
    pub press: Press,
    pub at: Point,
}

/// What the pointer does to one widget in one pass.
#[derive(Clone, Copy, Default)]
pub struct Response {
    pub is_hovered: bool,
    pub press: Option<Press>,
    /// Where the pointer is, from a press of the left button on the widget until it is let go.
    pub drag: Option<Point>,
    /// The same for any button.
    pub held: Option<Drag>,
}

impl Response {
    /// A press of the left button.
    pub fn click(&self) -> Option<Press> {
        self.press.filter(|press| press.button == MouseButton::Left)
    }

    pub fn is_clicked(&self) -> bool {
        self.click().is_some()
    }
}

pub struct Pointer {
    pub at: Point,
    /// The topmost widget under it, and the widget that it drags, with the press that began that.
    over: Option<String>,
    dragged: Option<(String, Press)>,
    /// The press that the next pass gets, and the one before with its time.
    press: Option<Press>,
    last_press: Option<(Press, Duration)>,
    /// How far the wheel has scrolled down, in lines. A part of a line waits for more.
    wheel: f32,
    /// The scope that gets the wheel in this pass, if not the one under the pointer.
    wheel_scope: Option<&'static str>,
}

impl Default for Pointer {
    fn default() -> Self {
        Self {
            at: (-1, -1),
            over: None,
            dragged: None,
            press: None,
            last_press: None,
            wheel: 0.0,
            wheel_scope: None,
        }
    }
}

impl Pointer {
    pub fn press(&mut self, button: MouseButton, modifiers: Modifiers, now: Duration) {
        let is_repeated = |&(last, time): &(Press, Duration)| {
            let distance = (last.at.0 - self.at.0).abs().max((last.at.1 - self.at.1).abs());
            last.button == button && distance < 4 && now < time + DOUBLE_CLICK
        };
        let clicks = self.last_press.filter(is_repeated).map_or(1, |(last, _)| last.clicks + 1);
        let press = Press { at: self.at, button, modifiers, clicks };
        self.press = Some(press);
        self.last_press = Some((press, now));
    }

    pub fn is_dragging(&self) -> bool {
        self.dragged.is_some()
    }

    pub fn release(&mut self) {
        self.dragged = None;
    }

    pub fn release_button(&mut self, button: MouseButton) {
        self.dragged.take_if(|(_, press)| press.button == button);
    }

    pub fn turn_wheel(&mut self, notches: f32) {
        self.wheel -= notches * LINES_A_NOTCH as f32;
    }

    pub(super) fn begin_pass(&mut self, over: Option<String>) {
        // Another button does not break into a drag of the left one.
        let drags_left =
            self.dragged.as_ref().is_some_and(|(_, it)| it.button == MouseButton::Left);
        if let Some(press) = self.press.filter(|it| it.button == MouseButton::Left || !drags_left) {
            self.dragged = over.clone().map(|widget| (widget, press));
        }
        self.over = over;
    }

    pub(super) fn end_pass(&mut self) {
        self.press = None;
        self.wheel = self.wheel.fract();
        self.wheel_scope = None;
    }

    pub(super) fn response(&self, widget: &str) -> Response {
        let is_over = self.over.as_deref() == Some(widget);
        let dragged = self.dragged.as_ref().filter(|(dragged, _)| dragged == widget);
        let held = dragged.map(|&(_, press)| Drag { press, at: self.at });
        Response {
            is_hovered: is_over && (held.is_some() || self.dragged.is_none()),
            press: self.press.filter(|_| is_over),
            drag: held.filter(|it| it.press.button == MouseButton::Left).map(|it| it.at),
            held,
        }
    }

    pub(super) fn is_pressing(&self) -> bool {
        self.press.is_some()
    }

    pub(super) fn is_over_scope(&self, scope: &str) -> bool {
        self.over.as_deref().and_then(|widget| widget.split('/').next()) == Some(scope)
    }

    pub(super) fn send_wheel_to(&mut self, scope: &'static str) {
        self.wheel_scope = Some(scope);
    }

    pub(super) fn scrolled_lines(&self, scope: &str) -> i32 {
        let has_wheel =
            self.wheel_scope.map_or(self.is_over_scope(scope), |chosen| chosen == scope);
        if has_wheel { self.wheel as i32 } else { 0 }
    }
}
