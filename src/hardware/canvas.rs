//! The last whole frame, which is painted only if someone asks for its picture.

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use crate::common::Picture;

/// Holds a frame as a board latched it, and remembers what it need not paint again.
///
/// The machine may be swapped for an earlier copy of itself between runs. The first frame that it
/// then runs from start to end must come out right.
pub trait Renderer: Any + Send + Sync {
    /// Brings `picture`, which nobody else changes, up to the frame. Gives the scanlines that may
    /// have changed.
    fn paint(&mut self, picture: &mut Picture) -> Range<usize>;

    /// Paints over the frame's picture with no mode ahead of another, as expected pictures of
    /// format 1 have it.
    fn align(&self, _picture: &mut Picture) {}

    fn duplicate(&self) -> Box<dyn Renderer>;
}

pub struct Canvas {
    /// The frame's picture and the scanlines that were painted, once it has been asked for.
    painted: OnceLock<(Arc<Picture>, Range<usize>)>,
    easel: Mutex<Easel>,
}

struct Easel {
    /// None until a frame has ended.
    renderer: Option<Box<dyn Renderer>>,
    /// As it was last painted. Copies of a machine share it until one of them paints again.
    picture: Arc<Picture>,
}

const NO_PANIC: &str = "painting does not panic";

impl Canvas {
    pub fn new(blank: Picture) -> Self {
        let easel = Mutex::new(Easel { renderer: None, picture: blank.into() });
        Self { painted: OnceLock::new(), easel }
    }

    /// The renderer, for a board to give it the frame that has just ended.
    pub fn next_frame<R: Renderer>(&mut self, new: impl FnOnce() -> R) -> &mut R {
        self.painted.take();
        let renderer = &mut self.easel.get_mut().expect(NO_PANIC).renderer;
        let renderer: &mut dyn Any = &mut **renderer.get_or_insert_with(|| Box::new(new()));
        renderer.downcast_mut().expect("a canvas serves one kind of machine")
    }

    pub fn picture(&self) -> &Picture {
        &self.painted().0
    }

    /// Outside these scanlines, the picture is the same as the last that was asked for before it.
    pub fn redrawn_lines(&self) -> Range<usize> {
        self.painted().1.clone()
    }

    /// See [`Renderer::align`].
    pub fn aligned_picture(&self) -> Picture {
        let mut picture = self.picture().clone();
        self.easel().renderer.iter().for_each(|renderer| renderer.align(&mut picture));
        picture
    }

    fn painted(&self) -> &(Arc<Picture>, Range<usize>) {
        self.painted.get_or_init(|| {
            let Easel { renderer, picture } = &mut *self.easel();
            let redrawn = renderer.as_mut().map(|it| it.paint(Arc::make_mut(picture)));
            (picture.clone(), redrawn.unwrap_or_default())
        })
    }

    fn easel(&self) -> MutexGuard<'_, Easel> {
        self.easel.lock().expect(NO_PANIC)
    }
}

impl Clone for Canvas {
    fn clone(&self) -> Self {
        let (painted, easel) = (self.painted.clone(), self.easel());
        let renderer = easel.renderer.as_deref().map(Renderer::duplicate);
        Self { painted, easel: Mutex::new(Easel { renderer, picture: easel.picture.clone() }) }
    }
}
