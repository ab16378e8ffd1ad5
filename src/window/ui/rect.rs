//! Rectangles, and layout by cutting strips off them.

use super::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    /// A negative size counts as none.
    pub fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width: width.max(0), height: height.max(0) }
    }

    pub fn top_left(self) -> Point {
        Point::new(self.x, self.y)
    }

    /// The first column that is outside.
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    /// The first row that is outside.
    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub fn is_empty(self) -> bool {
        self.width == 0 || self.height == 0
    }

    pub fn contains(self, point: Point) -> bool {
        (self.x..self.right()).contains(&point.x) && (self.y..self.bottom()).contains(&point.y)
    }

    pub fn intersection(self, other: Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        Self::new(x, y, self.right().min(other.right()) - x, self.bottom().min(other.bottom()) - y)
    }

    /// What is left inside margins at the sides and at the top and bottom.
    pub fn inset(self, sides: i32, ends: i32) -> Self {
        Self::new(self.x + sides, self.y + ends, self.width - 2 * sides, self.height - 2 * ends)
    }

    /// A rectangle of this size with the same middle.
    pub fn centred(self, width: i32, height: i32) -> Self {
        let (x, y) = (self.x + (self.width - width) / 2, self.y + (self.height - height) / 2);
        Self::new(x, y, width, height)
    }

    /// Takes a strip off the top, and gives it.
    pub fn cut_top(&mut self, height: i32) -> Self {
        let strip = Self::new(self.x, self.y, self.width, height.min(self.height));
        (self.y, self.height) = (strip.bottom(), self.height - strip.height);
        strip
    }

    pub fn cut_bottom(&mut self, height: i32) -> Self {
        let height = height.clamp(0, self.height);
        self.height -= height;
        Self::new(self.x, self.bottom(), self.width, height)
    }

    pub fn cut_left(&mut self, width: i32) -> Self {
        let strip = Self::new(self.x, self.y, width.min(self.width), self.height);
        (self.x, self.width) = (strip.right(), self.width - strip.width);
        strip
    }

    pub fn cut_right(&mut self, width: i32) -> Self {
        let width = width.clamp(0, self.width);
        self.width -= width;
        Self::new(self.right(), self.y, width, self.height)
    }
}
