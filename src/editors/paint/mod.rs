//! A picture that is being painted: its pixels, the shapes that tools draw, and its PNG.

mod bitmap;
pub mod pixel;
mod png_file;
mod selection;
pub mod shapes;

pub use bitmap::Bitmap;
pub use selection::Selection;
