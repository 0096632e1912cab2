//! Has the X server enlarge the game. minifb would send every pixel of the window in every frame:
//! nine times as many at 3x, and at 4K more than a frame has time for.

use std::rc::Rc;

use anyhow::{Context, Result};
use x11rb::connection::Connection;
use x11rb::image::{BitsPerPixel, Image, ImageOrder, ScanlinePad};
use x11rb::protocol::render::{self, ConnectionExt as _, PictOp, Transform};
use x11rb::protocol::xproto::{ConnectionExt as _, Drawable, Gcontext, Pixmap, Window};
use x11rb::rust_connection::RustConnection;

use crate::chips::picture::Picture;
use crate::chips::video::{SCREEN_HEIGHT, UPPER_WIDTH};
use crate::studio::Sparing;

const DEPTH: u8 = 24;
/// 1 in the RENDER extension's fixed point.
const ONE: i32 = 1 << 16;

pub struct Enlarger {
    server: Rc<RustConnection>,
    pen: Gcontext,
    /// The game at its own size and the window, each with the name that RENDER has for it.
    game: (Pixmap, render::Picture),
    window: (Window, render::Picture),
}

impl Enlarger {
    /// It fails unless the server has RENDER, and pixels like ours.
    pub fn new(server: Rc<RustConnection>, window: Window) -> Result<Self> {
        let visual = server.get_window_attributes(window)?.reply()?.visual;
        let offered = server.render_query_pict_formats()?.reply()?;
        let depths = offered.screens.iter().flat_map(|screen| &screen.depths);
        let visuals = depths.filter(|it| it.depth == DEPTH).flat_map(|it| &it.visuals);
        let format = { visuals }.find(|it| it.visual == visual).context("other pixels")?.format;

        let id = || server.generate_id();
        let (pen, game, window) = (id()?, (id()?, id()?), (window, id()?));
        let (width, height) = (UPPER_WIDTH as u16, 2 * SCREEN_HEIGHT as u16);
        server.create_pixmap(DEPTH, game.0, window.0, width, height)?.check()?;
        server.create_gc(pen, window.0, &Default::default())?.check()?;
        for (drawable, picture) in [game, window] {
            server
                .render_create_picture(picture, drawable, format, &Default::default())?
                .check()?;
        }
        Ok(Self { server, pen, game, window })
    }

    /// It waits for the server, so that what minifb sends next cannot overtake it.
    pub fn show(&self, frame: &Sparing) -> Result<()> {
        self.send(frame.window, frame.bare_rows as usize, self.window.0)?;
        self.send(frame.game, 0, self.game.0)?;
        for pane in frame.screens.panes() {
            // A picture's filter is "nearest" unless it is changed.
            let step = (ONE + pane.zoom() / 2) / pane.zoom();
            #[rustfmt::skip]
            let shrink = Transform {
                matrix11: step, matrix12: 0, matrix13: pane.from.x * ONE,
                matrix21: 0, matrix22: step, matrix23: pane.from.y * ONE,
                matrix31: 0, matrix32: 0, matrix33: ONE,
            };
            self.server.render_set_picture_transform(self.game.1, shrink)?;
            let (to, none) = (pane.to, x11rb::NONE);
            let height = to.height.min(frame.bare_rows - to.y).max(0);
            #[rustfmt::skip]
            let sent = self.server.render_composite(
                PictOp::SRC, self.game.1, none, self.window.1, 0, 0, 0, 0,
                to.x as i16, to.y as i16, to.width as u16, height as u16,
            )?;
            sent.check()?;
        }
        Ok(())
    }

    /// Copies a picture's rows, from `top` down, to the same rows of a drawable.
    fn send(&self, picture: &Picture, top: usize, to: Drawable) -> Result<()> {
        let order =
            if cfg!(target_endian = "big") { ImageOrder::MsbFirst } else { ImageOrder::LsbFirst };
        let rows = Image::new(
            picture.width as u16,
            (picture.height - top) as u16,
            ScanlinePad::Pad32,
            DEPTH,
            BitsPerPixel::B32,
            order,
            bytemuck::cast_slice(&picture.pixels[top * picture.width..]).into(),
        )?;
        rows.put(&*self.server, to, self.pen, 0, top as i16)?;
        Ok(())
    }
}
