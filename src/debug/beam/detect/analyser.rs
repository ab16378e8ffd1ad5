//! The analysis as a tool that is fed a frame at a time, in memory that does not grow.
//!
//! A frame passes through three stages, each some frames behind the last, since what a write meant
//! shows only in what follows it.

use std::collections::VecDeque;

use super::evidence::Evidence;
use super::pulses::Pulse;
use super::raster::Raster;
use super::roles::Roles;
use super::scenes::{self, Scenes};
use super::scroll::Scroll;
use super::sprites::Sprites;
use super::strokes::Strokes;
use super::tearing::Seams;
use crate::common::{Place, Ticks, Verdict, Write};
use crate::debug::activity::{Activity, Progress, Tool, Tracked};
use crate::debug::beam::marks::{Cluster, Judged, Kind, Mark, Writer};
use crate::debug::beam::thresholds::{
    LATEST_REWIPE_FRAMES, LONGEST_BLINK_FRAMES, LONGEST_UPDATE_FRAMES, SURVEY_FRAMES,
    VISIBLE_PIXELS,
};
use crate::debug::beam::trace::changes::{Changes, Id, Store};
use crate::debug::beam::trace::laps::Laps;
use crate::debug::beam::trace::scan::{self, Scan};
use crate::debug::beam::trace::screens::Screens;
use crate::debug::beam::trace::waits::Waits;
use crate::debug::calls::Calls;
use crate::machine::Machine;

/// A frame's changes are judged once the update that made them must have ended.
const JUDGING_LAG_FRAMES: u64 = LONGEST_UPDATE_FRAMES + 1;
/// A frame's verdict comes this many frames after it.
pub const LAG_FRAMES: u64 = LATEST_REWIPE_FRAMES + 1;
const _: () = assert!(LAG_FRAMES > JUDGING_LAG_FRAMES + LONGEST_UPDATE_FRAMES + 1);
/// An analysis that starts this long before a frame knows about as much of it as an earlier one.
pub const LEAD_IN_FRAMES: u64 = LATEST_REWIPE_FRAMES;

/// Watches a machine, beside any other tool. Run the machine with it, and call
/// [`Self::end_frame`] after each frame.
pub type Analyser<T = ()> = Tracked<(Detector, T)>;

impl Analyser {
    /// Starts at the machine's present, and turns its tracing of fetches on. With `sync`, the picture
    /// is taken to be finished whenever the PC gets there, and not where the program waits.
    pub fn new(machine: &mut Machine, sync: Option<Place>) -> Self {
        Self::beside((), machine, sync)
    }
}

impl<T: Tool> Analyser<T> {
    pub fn beside(tool: T, machine: &mut Machine, sync: Option<Place>) -> Self {
        machine.trace_fetches(true);
        machine.take_fetches();
        Self { activity: Activity::of(machine, sync), tool: (Detector::new(machine), tool) }
    }

    /// What the paths in marks refer to.
    pub fn calls(&self) -> &Calls {
        &self.activity.calls
    }

    /// Takes in the frame that has just ended, and gives the verdict on the one [`LAG_FRAMES`] before.
    pub fn end_frame(&mut self, machine: &mut Machine) -> Option<Judged> {
        self.tool.0.take_in(machine, &self.activity.calls);
        self.follow_frame(machine);
        let detector = &mut self.tool.0;
        if detector.scans.len() as u64 > JUDGING_LAG_FRAMES {
            detector.judge_changes(machine.ram(), &self.activity.calls);
        }
        (detector.sheets.len() as u64 > LAG_FRAMES).then(|| detector.release())?
    }

    /// Gives the verdicts that are still owed, by running on with a copy of the machine. The analyser
    /// is of no further use but for its [`Self::calls`].
    pub fn finish(&mut self, machine: &Machine) -> Vec<Judged> {
        let (mut machine, end) = (machine.clone(), self.tool.0.frame);
        machine.mixer_mut().set_on(false);
        let mut owed = Vec::new();
        while self.tool.0.sheets.front().is_some_and(|sheet| sheet.judged.frame < end) {
            machine.run(Ticks::MAX, Some(self));
            owed.extend(self.end_frame(&mut machine));
        }
        owed
    }
}

#[derive(Clone)]
pub struct Detector {
    waits: Waits,
    laps: Laps,
    stores: Vec<Store>,
    screens: Screens,
    changes: Changes,
    /// From the frame that is next to be judged onward, and the one before that.
    scans: VecDeque<Scan>,
    judged_scan: Scan,
    sheets: VecDeque<Sheet>,
    roles: Roles,
    raster: Raster,
    scenes: Scenes,
    seams: Seams,
    strokes: Strokes,
    sprites: Sprites,
    keeps_gaps: bool,
    /// Those of the latest verdict's frame.
    gaps: Vec<Mark>,
    start: u64,
    frame: u64,
    frame_start: Ticks,
    frame_ticks: Ticks,
    stretch: i16,
}

/// A frame on its way to a verdict.
#[derive(Clone)]
struct Sheet {
    judged: Judged,
    changes: (Id, Id),
    gaps: Vec<Mark>,
}

impl Detector {
    fn new(machine: &Machine) -> Self {
        let (spec, frame, ram_bytes) = (machine.spec(), machine.beam().frame, machine.ram().len());
        let (frame_ticks, stretch) = (Ticks::from(spec.frame_ticks), spec.line_repeat as i16);
        Self {
            waits: Waits::new(machine.now(), frame_ticks),
            laps: Laps::new(frame_ticks),
            stores: Vec::new(),
            screens: Screens::new(ram_bytes),
            changes: Changes::new(ram_bytes),
            scans: VecDeque::new(),
            judged_scan: Scan::default(),
            sheets: VecDeque::new(),
            roles: Roles::new(),
            raster: Raster::default(),
            scenes: Scenes::new(frame, frame_ticks),
            seams: Seams::new(frame_ticks),
            strokes: Strokes::new(stretch),
            sprites: Sprites::new(stretch),
            keeps_gaps: false,
            gaps: Vec::new(),
            start: frame,
            frame,
            frame_start: machine.frame_start(),
            frame_ticks,
            stretch,
        }
    }

    /// From now on, also finds what would have been flicker if the beam had come at another time.
    pub fn keep_gaps(&mut self) {
        self.keeps_gaps = true;
    }

    /// The wrong states that began about the frame of the latest verdict, shown or not. Each has
    /// the next reading of its byte.
    pub fn take_gaps(&mut self) -> Vec<Mark> {
        std::mem::take(&mut self.gaps)
    }

    /// The first stage: logs the frame's stores to the screen, and learns the program's habits.
    fn take_in(&mut self, machine: &mut Machine, calls: &Calls) {
        let (frame, height) = (self.frame, machine.spec().picture_height);
        let scan = Scan::new(frame, machine.take_fetches(), height, self.scans.iter().rev());
        let is_survey = (frame - self.start).is_multiple_of(SURVEY_FRAMES);
        let is_moved = self.scans.back().is_none_or(|last| !last.has_layout_of(&scan));
        let last = self.sheets.back().filter(|_| !is_moved && !is_survey);
        let paper = last.map_or_else(|| scan.paper(), |sheet| sheet.judged.paper);
        if last.is_none() {
            self.screens.learn(&scan);
        }
        if is_survey {
            self.roles.survey(&scan, machine.ram());
        }
        // The first frame may have been caught part of the way down.
        let look = |scan: &Scan| scan.fetches.first().map(|fetch| (fetch.offset, fetch.plane));
        let mut is_drawn =
            frame > self.start + 1 && self.scans.back().and_then(look) != look(&scan);
        let first_change = self.changes.end();
        for store in self.stores.drain(..) {
            let Some(is_attribute) = self.screens.at(store.offset, frame) else { continue };
            is_drawn = true;
            if !self.raster.store(&store, &scan) {
                self.scenes.store(&store, is_attribute, frame, calls);
                if let Some(change) = self.changes.push(&store, is_attribute, frame) {
                    self.roles.learn(&change, &self.changes);
                }
            }
        }
        self.roles.end_frame(calls);
        let is_loading = machine.is_listening() && machine.deck().next_edge() != Ticks::MAX;
        self.scenes.end_frame(&scan, is_loading.then(|| self.frame_start..machine.now()));
        let marks = self.raster.end_frame(&scan, machine.ram());
        is_drawn |= !marks.is_empty();
        self.sheets.push_back(Sheet {
            judged: Judged { frame, start: self.frame_start, paper, is_drawn, marks },
            changes: (first_change, self.changes.end()),
            gaps: Vec::new(),
        });
        self.scans.push_back(scan);
        (self.frame, self.frame_start) = (frame + 1, machine.frame_start());
    }

    /// The second stage: follows each change of the oldest scan's frame to where the beam shows it.
    fn judge_changes(&mut self, ram: &[u8], calls: &Calls) {
        let (changes, scans, frame_ticks) = (&self.changes, &self.scans, self.frame_ticks);
        let evidence = Evidence {
            changes,
            waits: &self.waits,
            laps: &self.laps,
            roles: &self.roles,
            scenes: &self.scenes,
            calls,
            ram,
            frame_ticks,
        };
        let (frame, oldest) = (scans[0].frame, self.sheets[0].judged.frame);
        let sheet = (frame - oldest) as usize;
        let (first, end) = self.sheets[sheet].changes;
        let frame_end = self.sheets[sheet + 1].judged.start;
        let mut gaps = Vec::new();
        let mut add = |frame: u64, mark: Mark| {
            if let Some(sheet) = self.sheets.get_mut(frame.wrapping_sub(oldest) as usize) {
                sheet.judged.marks.push(mark);
            }
        };
        let raced = self.raster.raced_near(frame);
        let scroll = Scroll::between(&self.judged_scan, &scans[0]);
        for change in changes.range(first, end) {
            let is_raced = raced.as_ref().is_some_and(|bytes| bytes.contains(change.offset));
            let at = scan::next_sighting(scans, change.offset, change.time);
            let Some(at) = at.filter(|_| !is_raced) else { continue };
            let after = if self.keeps_gaps { 0 } else { at.time };
            Pulse::each_wrong(change, &at.fetch.plane, after, &evidence, |pulse| {
                gaps.extend(self.keeps_gaps.then(|| pulse.mark(&at, &evidence)).flatten());
                let sightings = scans.iter().flat_map(|scan| scan.sightings(change.offset));
                let later = sightings.skip_while(|at| at.time < change.time);
                for at in later.take_while(|at| at.time < pulse.end.time) {
                    pulse.mark(&at, &evidence).into_iter().for_each(|it| add(at.scan.frame, it));
                }
            });
            self.strokes.add(change, &at, &evidence);
            if let Some((frame, mark)) = self.seams.shown(change, &at, changes) {
                add(frame, mark);
            }
            if let Some(mark) = scroll.as_ref().and_then(|scroll| scroll.late(change, changes)) {
                add(frame, mark);
            }
        }
        for stroke in self.strokes.take(frame_end) {
            let Some(absence) = self.sprites.pair(stroke, &evidence) else { continue };
            absence.each_mark(frame_ticks, &mut add);
            gaps.extend(absence.gap().filter(|_| self.keeps_gaps));
        }
        self.sheets[sheet].gaps = gaps;
        self.judged_scan = self.scans.pop_front().unwrap_or_default();
        let memory = (LONGEST_UPDATE_FRAMES + 1) * frame_ticks;
        self.changes.forget_before(frame_end.saturating_sub(memory));
        self.laps.forget_before(frame_end.saturating_sub(2 * memory));
    }

    /// The third stage: keeps of the oldest frame's marks what a person would see and mind.
    fn release(&mut self) -> Option<Judged> {
        let Sheet { mut judged, gaps, .. } = self.sheets.pop_front()?;
        self.gaps = gaps;
        for marks in [&mut judged.marks, &mut self.gaps] {
            self.scenes.excuse(marks, &self.waits);
        }
        for kind in [Kind::Blink, Kind::Flicker] {
            let marks = judged.marks.extract_if(.., |mark| mark.kind() == kind);
            let clusters = Cluster::all_of(marks, self.stretch);
            let seen = clusters.into_iter().filter(|cluster| self.is_seen(&cluster.marks));
            judged.marks.extend(seen.flat_map(|cluster| cluster.marks));
        }
        let memory =
            scenes::MEMORY_FRAMES.max(LAG_FRAMES + LONGEST_BLINK_FRAMES) * self.frame_ticks;
        self.waits.forget_before(judged.start.saturating_sub(memory));
        Some(judged)
    }

    fn is_seen(&self, marks: &[Mark]) -> bool {
        let replacements = marks.iter().filter(|mark| mark.is_replacement).count();
        marks.iter().map(Mark::area).sum::<u32>() >= VISIBLE_PIXELS * self.stretch as u32
            && replacements * 2 <= marks.len()
    }
}

impl Tool for Detector {
    #[inline]
    fn stepped(&mut self, progress: Progress, activity: &Activity) -> Verdict {
        if progress.idled.is_some() {
            self.waits.follow(activity);
        }
        self.laps.follow(progress);
        Verdict::Continue
    }

    #[inline]
    fn wrote(&mut self, write: &Write, Activity { calls, idle }: &Activity) -> Verdict {
        let Write { time, offset, old, new, pc, .. } = *write;
        // Until a frame has been seen, any RAM may turn out to be the screen.
        if self.screens.at(offset, self.frame).is_some() || self.frame == self.start {
            let (update, writer) = (idle.spans(), Writer { path: calls.path(), pc });
            self.stores.push(Store { time, offset, update, writer, old, new });
        }
        Verdict::Continue
    }
}
