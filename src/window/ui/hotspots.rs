//! The areas that can be clicked, collected while they are drawn.

use super::{Point, Rect};

pub struct Hotspots<Action> {
    areas: Vec<(Rect, Action)>,
    /// Where the mouse is, for showing what a click would hit.
    pub pointer: Option<Point>,
}

impl<Action> Default for Hotspots<Action> {
    fn default() -> Self {
        Self { areas: Vec::new(), pointer: None }
    }
}

impl<Action> Hotspots<Action> {
    /// Forgets the areas, before drawing afresh.
    pub fn clear(&mut self) {
        self.areas.clear();
    }

    /// Adds an area above the earlier ones, and tells whether the mouse is over it.
    pub fn add(&mut self, area: Rect, action: Action) -> bool {
        self.areas.push((area, action));
        self.pointer.is_some_and(|pointer| area.contains(pointer))
    }

    /// The topmost area at `point`, and its action.
    pub fn at(&self, point: Point) -> Option<(Rect, &Action)> {
        let mut areas = self.areas.iter().rev();
        areas.find(|(area, _)| area.contains(point)).map(|(area, action)| (*area, action))
    }

    /// Moves the pointer, and tells whether that took it into or out of an area.
    pub fn point_at(&mut self, point: Point) -> bool {
        let before = self.pointer.replace(point);
        let area = |point| self.at(point).map(|(area, _)| area);
        before.and_then(area) != area(point)
    }
}
