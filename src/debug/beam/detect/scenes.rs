//! Finds changes of scene: a screen wiped for a new room, or a tape loading. Nothing that the beam
//! shows during one counts against the program.

use std::collections::VecDeque;
use std::ops::Range;

use crate::common::{Place, Ticks};
use crate::debug::beam::marks::{Kind, Mark};
use crate::debug::beam::thresholds::{
    BRIEF_TICKS, LATEST_REWIPE_FRAMES, QUICKEST_SCENE_FRAMES, SLOWEST_SCENE_FRAMES,
    SOONEST_REWIPE_FRAMES, WIPE_BYTES_A_FRAME, WIPE_SHARE,
};
use crate::debug::beam::trace::changes::Store;
use crate::debug::beam::trace::scan::{ByteSet, Scan};
use crate::debug::beam::trace::waits::Waits;
use crate::debug::calls::Calls;

/// A wipe bears on frames that are released this long after it.
pub const MEMORY_FRAMES: u64 = LATEST_REWIPE_FRAMES * 2 + SLOWEST_SCENE_FRAMES + 8;

/// One routine's stores to one plane in one frame.
#[derive(Clone)]
struct Sweep {
    frame: u64,
    by: (Place, bool),
    stores: u32,
    has_changed: bool,
    bytes: ByteSet,
    time: Range<Ticks>,
}

#[derive(Clone)]
struct Wipe {
    frame: u64,
    /// None for loading.
    by: Option<(Place, bool)>,
    time: Range<Ticks>,
}

#[derive(Clone)]
pub struct Scenes {
    sweeps: VecDeque<Sweep>,
    current: usize,
    wipes: VecDeque<Wipe>,
    /// The frames and times at which a routine started anew, and found nothing to change.
    vain_sweeps: VecDeque<(u64, Ticks, Place)>,
    wipe_frames: u64,
    start: u64,
    frame_ticks: Ticks,
}

impl Scenes {
    pub fn new(start: u64, frame_ticks: Ticks) -> Self {
        let (sweeps, wipes, vain_sweeps) = Default::default();
        Self { sweeps, current: 0, wipes, vain_sweeps, wipe_frames: 0, start, frame_ticks }
    }

    #[inline]
    pub fn store(&mut self, store: &Store, is_attribute: bool, frame: u64, calls: &Calls) {
        let by = (calls.link(store.writer.path).routine, is_attribute);
        let is_its = |sweep: &Sweep| sweep.frame == frame && sweep.by == by;
        if !self.sweeps.get(self.current).is_some_and(is_its) {
            self.current = self.sweeps.iter().rposition(is_its).unwrap_or_else(|| {
                let time = store.time..store.time;
                self.sweeps.push_back(Sweep {
                    frame,
                    by,
                    stores: 0,
                    has_changed: false,
                    bytes: ByteSet::default(),
                    time,
                });
                self.sweeps.len() - 1
            });
        }
        let sweep = &mut self.sweeps[self.current];
        sweep.bytes.insert(store.offset);
        sweep.has_changed |= store.old != store.new;
        (sweep.stores, sweep.time.end) = (sweep.stores + 1, store.time);
    }

    /// `loading` is the frame's span of time, if a tape was being read in it.
    pub fn end_frame(&mut self, scan: &Scan, loading: Option<Range<Ticks>>) {
        let frame = scan.frame;
        self.wipes.extend(loading.map(|time| Wipe { frame, by: None, time }));
        let pixel_bytes = scan.pixel_bytes();
        self.wipe_frames = (pixel_bytes / WIPE_BYTES_A_FRAME).into();
        for latest in self.sweeps.iter().filter(|sweep| sweep.frame == frame) {
            let share = if latest.by.1 { pixel_bytes / 8 } else { pixel_bytes } / WIPE_SHARE;
            let sweeps = || self.sweeps.iter().filter(|sweep| sweep.by == latest.by);
            let goes_on =
                |it: &Sweep| it.frame < frame && it.time.end + BRIEF_TICKS > latest.time.start;
            if !latest.has_changed && !sweeps().any(goes_on) {
                self.vain_sweeps.push_back((frame, latest.time.start, latest.by.0));
            }
            if sweeps().map(|sweep| sweep.stores).sum::<u32>() < share {
                continue;
            }
            let mut bytes = ByteSet::default();
            sweeps().for_each(|sweep| bytes.add_all(&sweep.bytes));
            if let Some(first) = sweeps().next().filter(|_| bytes.count() >= share) {
                self.wipes.push_back(Wipe {
                    frame,
                    by: Some(latest.by),
                    time: first.time.start..latest.time.end,
                });
            }
        }
        let is_stale = |sweep: &mut Sweep| sweep.frame + self.wipe_frames <= frame + 1;
        while self.sweeps.pop_front_if(is_stale).is_some() {}
        let oldest = frame.saturating_sub(MEMORY_FRAMES);
        while self.vain_sweeps.pop_front_if(|(frame, ..)| *frame < oldest).is_some() {}
        while self.wipes.pop_front_if(|wipe| wipe.frame + MEMORY_FRAMES < frame).is_some() {}
    }

    /// Whether this routine was wiping the pixels at that time.
    pub fn is_wiping(&self, routine: Place, time: Ticks) -> bool {
        self.wipes.iter().any(|it| it.by == Some((routine, false)) && it.time.contains(&time))
    }

    /// Whether this routine ran again within `time`, with nothing left to erase.
    pub fn erases_in_vain(&self, routine: Place, time: Range<Ticks>) -> bool {
        self.vain_sweeps.iter().any(|(_, start, by)| *by == routine && time.contains(start))
    }

    /// Drops the marks that a change of scene accounts for.
    pub fn excuse(&self, marks: &mut Vec<Mark>, waits: &Waits) {
        let Some(since) = marks.iter().map(|mark| mark.began).min() else { return };
        let frames = |count: u64| count * self.frame_ticks;
        let recent = |wipe: &&Wipe| since <= wipe.time.end + frames(SLOWEST_SCENE_FRAMES);
        for Wipe { time, .. } in self.wipes.iter().filter(recent).filter(|it| !self.is_habit(it)) {
            let waited = waits.after(time.end).next().map_or(Ticks::MAX, |wait| wait.start);
            let [soonest, latest] =
                [QUICKEST_SCENE_FRAMES, SLOWEST_SCENE_FRAMES].map(|it| time.end + frames(it));
            let end = waited.clamp(soonest, latest);
            marks.retain(|it| it.kind() == Kind::Raster || it.began > end || it.ended < time.start);
        }
    }

    /// Whether the program wipes like this for every picture.
    fn is_habit(&self, wipe: &Wipe) -> bool {
        let repeats = |from: u64, to: u64| {
            let first = self.wipes.partition_point(|other| other.frame < from);
            let mut within = self.wipes.range(first..).take_while(|other| other.frame <= to);
            within.any(|other| other.by == wipe.by)
        };
        let earliest = wipe.frame.saturating_sub(LATEST_REWIPE_FRAMES);
        wipe.by.is_some()
            && repeats(wipe.frame + SOONEST_REWIPE_FRAMES, wipe.frame + LATEST_REWIPE_FRAMES)
            && (earliest < self.start + self.wipe_frames
                || repeats(earliest, wipe.frame.saturating_sub(SOONEST_REWIPE_FRAMES)))
    }
}
