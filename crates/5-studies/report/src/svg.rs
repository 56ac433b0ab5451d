//! The few SVG elements that the pictures are made of.

use std::fmt::Display;

use crate::escape::xml;
use crate::palette::{INK, PAPER};

/// A place in a drawing, from its top left corner.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Pixel {
    pub x: i32,
    pub y: i32,
}

impl Pixel {
    pub const ORIGIN: Self = Self::new(0, 0);

    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The place so far to the right and down.
    pub fn moved(self, right: i32, down: i32) -> Self {
        Self::new(self.x + right, self.y + down)
    }
}

/// A width and a height, in pixels.
#[derive(Clone, Copy)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

impl Size {
    pub const fn square(side: i32) -> Self {
        Self {
            width: side,
            height: side,
        }
    }
}

/// Which part of a text stands at its place.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// A text whose baseline passes through `at`.
pub fn text(at: Pixel, font_size: i32, anchor: Anchor, text: &str) -> String {
    let Pixel { x, y } = at;
    let anchor = match anchor {
        Anchor::Start => "start",
        Anchor::Middle => "middle",
        Anchor::End => "end",
    };
    let text = xml(text);

    format!(r#"<text x="{x}" y="{y}" font-size="{font_size}" text-anchor="{anchor}">{text}</text>"#)
}

/// A filled rectangle, from its top left corner.
pub fn rect(corner: Pixel, size: Size, fill: &str) -> String {
    band(corner.x, corner.y, size.width, size.height, fill)
}

/// A filled rectangle whose top and height need not be whole pixels.
pub fn band(x: i32, y: impl Display, width: i32, height: impl Display, fill: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#)
}

/// A whole drawing, on white so that it reads on a dark page too.
pub fn drawing(size: Size, title: &str, body: &str) -> String {
    let Size { width, height } = size;
    let title = xml(title);
    let background = rect(Pixel::ORIGIN, size, PAPER);

    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" role=\"img\" \
         font-family=\"Helvetica, Arial, sans-serif\" fill=\"{INK}\">\
         <title>{title}</title>{background}\n\
         {body}\n\
         </svg>\n"
    )
}
