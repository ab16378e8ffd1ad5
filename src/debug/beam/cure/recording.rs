//! A run of the program, written down so that other timings of it can be worked out.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::patch::{HOOK_BYTES, Hook, callee};
use super::survey::{Sites, head_of_wait, only_waits};
use crate::common::{BANK_BYTES, Flow, Focus, Interests, Place, Ticks, Verdict};
use crate::debug::activity::{Activity, Progress, Tool};
use crate::debug::beam::detect::analyser::{Analyser, LAG_FRAMES};
use crate::debug::beam::findings::blame;
use crate::debug::beam::marks::{Cluster, Mark, Rule};
use crate::debug::beam::thresholds::VISIBLE_PIXELS;
use crate::debug::calls::{Calls, Entry, Path};
use crate::debug::flow::instruction_at;
use crate::debug::main_loop::PassStarts;
use crate::machine::Machine;

/// A sprite's timing is kept for each so many of its scanlines.
const STRIP_LINES: i16 = 4;
/// One that is redrawn line by line is right for no longer than this between two lines.
const LONGEST_LULL_TICKS: Ticks = 1000;
/// A site is rarer than another if it has no more than this many per cent of its visits.
const RARER_PERCENT: u32 = 80;
/// How many visits before an erasing are searched for a place to wait.
const LONGEST_SEARCH: usize = 4000;
/// What a sprite that the beam caught counts for in choosing sites, where others count for one.
const CAUGHT_VOTES: u32 = 8;

/// A few scanlines of a sprite, wrong from `began` to `ended`. The beam next reads them at `read`.
#[derive(Clone, Copy)]
pub struct Strip {
    pub began: Ticks,
    pub ended: Ticks,
    pub read: Ticks,
}

/// One erasing and redrawing of one sprite.
#[derive(Clone)]
pub struct Redraw {
    pub strips: Vec<Strip>,
    pub top: i16,
    /// As a finding's.
    pub routines: [Place; 2],
    /// From the end of its erasing to the start of its drawing, which is empty if they overlap.
    pub middle: Range<Ticks>,
}

impl Redraw {
    pub fn time(&self) -> Range<Ticks> {
        let began = self.strips.iter().map(|strip| strip.began).min().unwrap_or(0);
        began..self.strips.iter().map(|strip| strip.ended).max().unwrap_or(0)
    }

    pub fn is_caught(&self) -> bool {
        self.strips.iter().any(|strip| strip.read < strip.ended)
    }

    fn of(mut marks: Vec<Mark>, stretch: u32, calls: &Calls) -> Option<Self> {
        let (group, _) = blame(&marks, calls)?;
        // A whole sprite's marks say when none of it was there, and a pixel's own say more.
        let is_exact = |mark: &Mark| mark.rule < Rule::MissingSprite;
        marks.sort_by_key(|mark| (mark.y / STRIP_LINES, is_exact(mark)));
        let strip = |marks: &[Mark]| {
            let mean = |time: fn(&Mark) -> Ticks| {
                marks.iter().map(time).sum::<Ticks>() / marks.len() as Ticks
            };
            let began = mean(|mark| mark.began);
            let read = marks.iter().map(|mark| mark.fetched).min()?;
            (marks.iter().map(Mark::area).sum::<u32>() * 2 >= VISIBLE_PIXELS * stretch)
                .then(|| Strip { began, ended: mean(|mark| mark.ended), read })
        };
        let rows = marks.chunk_by(|one, other| {
            (one.y / STRIP_LINES, is_exact(one)) == (other.y / STRIP_LINES, is_exact(other))
        });
        let strips: Vec<_> = rows.filter_map(strip).collect();
        let erased = marks.iter().map(|mark| mark.began).max()?;
        let middle = erased..marks.iter().map(|mark| mark.ended).min()?;
        let routines = [group.erased_by, group.drawn_by];
        (!strips.is_empty()).then(|| Self { strips, top: marks[0].y, routines, middle })
    }
}

/// A stretch in which the program had nothing to do.
#[derive(Clone)]
pub struct Pause {
    pub time: Range<Ticks>,
    /// The `HALT` or the loop, or the handler that ends it.
    pub place: Place,
    /// Whether any interrupt ends it, and not only a frame's start.
    pub is_halt: bool,
    /// The instruction without which it would not happen.
    pub removal: Option<Place>,
}

pub struct Recording {
    /// In order of time, as are the other lists.
    pub redraws: Vec<Redraw>,
    pub pauses: Vec<Pause>,
    pub visits: Vec<(Ticks, Hook)>,
    /// When each pass of the main loop began.
    pub passes: Vec<Ticks>,
    /// When each chain of calls took over.
    pub paths: Vec<(Ticks, Path)>,
    pub calls: Calls,
    /// How many calls were open at each site.
    pub depths: FxHashMap<Hook, usize>,
    /// From the start of a frame.
    pub time: Range<Ticks>,
    /// How much of that interrupts took from the code that draws.
    pub interrupted_ticks: Ticks,
    /// When in a frame the beam leaves the paper.
    pub paper_end: Ticks,
    /// Whether the sprites are in two screens, which take turns to be shown.
    pub flips: bool,
}

impl Recording {
    /// Runs `machine` for so many frames. `origin` is the program as it was written.
    pub fn of(
        mut machine: Machine,
        origin: &Machine,
        frames: u64,
        sync: Option<Place>,
        sites: &Sites,
        main_loop: Option<Place>,
    ) -> Self {
        let recorder = Recorder::new(origin, sites, main_loop);
        let mut analyser = Analyser::beside(recorder, &mut machine, sync);
        analyser.tool.0.keep_gaps();
        let (start, stretch) = (machine.frame_start(), machine.spec().line_repeat);
        let (mut redraws, mut by_handlers, mut open) = (Vec::new(), 0, Vec::new());
        let mut screens = 0u8;
        for _ in 0..frames + LAG_FRAMES {
            machine.run(Ticks::MAX, Some(&mut analyser));
            let Some(judged) = analyser.end_frame(&mut machine) else { continue };
            open.extend(analyser.tool.0.take_gaps());
            for marks in finished_redraws(&mut open, judged.start, stretch as i16) {
                screens |= 1 << (marks[0].offset / u32::from(BANK_BYTES));
                let eraser = marks[0].writers.map(|[eraser, _]| eraser.path).unwrap_or_default();
                let redraw = Redraw::of(marks, stretch as u32, analyser.calls());
                by_handlers +=
                    usize::from(redraw.is_some() && analyser.calls().is_in_handler(eraser));
                redraws.extend(redraw);
            }
        }
        redraws.sort_by_key(|redraw| redraw.time().start);
        let (calls, notes) = (analyser.activity.calls, analyser.tool.1.notes);
        // A game that draws in its handler pauses between interrupts, whatever else goes on then.
        let in_handlers = by_handlers * 2 > redraws.len();
        let visits = notes.visits.iter().filter(|visit| visit.2 == in_handlers);
        let time = start..machine.now();
        let (pauses, interrupted_ticks) = if in_handlers {
            (notes.between_handlers, 0)
        } else {
            let between = notes.between_handlers.iter().map(|it| it.time.end - it.time.start);
            let last = notes.between_handlers.last().map_or(start, |pause| pause.time.end);
            let first = notes.between_handlers.first().map_or(start, |pause| pause.time.start);
            (notes.pauses, (last - first).saturating_sub(between.sum()))
        };
        machine.run_frame();
        let frame_start = machine.frame_start().saturating_sub(machine.spec().frame_ticks.into());
        let last_fetch = machine.take_fetches().last().map_or(0, |fetch| fetch.time);
        Self {
            redraws,
            pauses,
            visits: visits.map(|&(time, place, _)| (time, place)).collect(),
            passes: notes.passes,
            paths: notes.paths,
            calls,
            depths: notes.depths,
            time,
            interrupted_ticks,
            flips: screens.count_ones() > 1,
            paper_end: last_fetch.saturating_sub(frame_start),
        }
    }

    /// The sites at which a wait is likeliest to help these redraws, best first. Going back from
    /// an erasing, they are the last site of each loop round it, the calls that lead to it, and the
    /// first site after a pause.
    pub fn likely_sites(&self, redraws: &[Redraw], sites: &Sites) -> Vec<Hook> {
        let mut votes = FxHashMap::<Hook, u32>::default();
        let known = |&(_, hook): &(Ticks, Hook)| (hook, sites[&hook], self.depths[&hook]);
        let visited = Vec::from_iter(self.visits.iter().map(known));
        for redraw in redraws {
            let (began, weight) =
                (redraw.time().start, if redraw.is_caught() { CAUGHT_VOTES } else { 1 });
            let earlier = &self.visits[..self.visits.partition_point(|visit| visit.0 < began)];
            // The visits and depth of the last to get a vote: among all sites, and among calls.
            let mut outermost = [(u32::MAX / 100, 0); 2];
            for &(hook, site, depth) in visited[..earlier.len()].iter().rev().take(LONGEST_SEARCH) {
                for (visits, last_depth) in &mut outermost[..=usize::from(site.is_call)] {
                    let is_caller =
                        site.is_call && depth < *last_depth && site.visits <= *visits + 1;
                    if site.visits * 100 <= *visits * RARER_PERCENT || is_caller {
                        (*visits, *last_depth) = (site.visits, depth);
                        *votes.entry(hook).or_default() += weight;
                    }
                }
            }
            let woken = self.pause_before(began).map_or(Ticks::MAX, |pause| pause.time.end);
            let later = &earlier[earlier.partition_point(|visit| visit.0 < woken)..];
            later.first().inspect(|(_, place)| *votes.entry(*place).or_default() += weight);
        }
        let mut places: Vec<_> = votes.keys().copied().collect();
        places.sort_by_key(|place| (Reverse(votes[place]), *place));
        places
    }

    pub fn pause_before(&self, time: Ticks) -> Option<&Pause> {
        self.pauses[..self.pauses.partition_point(|pause| pause.time.end <= time)].last()
    }

    pub fn visits_between(&self, site: Option<Hook>, time: Range<Ticks>) -> bool {
        let later = &self.visits[self.visits.partition_point(|visit| visit.0 < time.start)..];
        later.iter().take_while(|visit| visit.0 < time.end).any(|visit| Some(visit.1) == site)
    }

    pub fn visits_to(&self, site: Hook) -> impl Iterator<Item = Ticks> {
        self.visits.iter().filter(move |visit| visit.1 == site).map(|visit| visit.0)
    }
}

/// Takes from `gaps` those of each sprite whose redrawing was over by `time`.
fn finished_redraws(gaps: &mut Vec<Mark>, time: Ticks, stretch: i16) -> Vec<Vec<Mark>> {
    let mut finished = Vec::new();
    for Cluster { mut marks, .. } in Cluster::all_of(std::mem::take(gaps), stretch) {
        marks.sort_by_key(|mark| mark.began);
        let mut ended = 0;
        let redraws = marks.chunk_by(|one, next| {
            ended = ended.max(one.ended);
            next.began <= ended + LONGEST_LULL_TICKS
        });
        for marks in redraws {
            // One that goes on and on is cut into frames.
            let is_open = marks[0].began >= time && marks.iter().any(|mark| mark.ended > time);
            if is_open { gaps.extend(marks) } else { finished.push(marks.to_vec()) }
        }
    }
    finished
}

struct Recorder<'a> {
    origin: &'a Machine,
    sites: &'a Sites,
    main_loop: Option<PassStarts>,
    focus: Arc<Focus>,
    notes: Notes,
}

#[derive(Default)]
struct Notes {
    pauses: Vec<Pause>,
    between_handlers: Vec<Pause>,
    /// With whether a handler was running.
    visits: Vec<(Ticks, Hook, bool)>,
    passes: Vec<Ticks>,
    paths: Vec<(Ticks, Path)>,
    depths: FxHashMap<Hook, usize>,
    /// When the last handler ended, unless one is running.
    handled: Option<Ticks>,
    in_handler: bool,
}

impl<'a> Recorder<'a> {
    fn new(origin: &'a Machine, sites: &'a Sites, main_loop: Option<Place>) -> Self {
        let main_loop = main_loop.map(PassStarts::at);
        let mut focus = main_loop.as_ref().map(PassStarts::focus).unwrap_or_default();
        // An instruction that does not jump is heard of as it arrives at the next.
        for site in sites.keys() {
            let next = instruction_at(origin, site.place).next();
            Arc::make_mut(&mut focus).set(next, Interests::EVERY_STEP);
        }
        Self { origin, sites, main_loop, focus, notes: Notes::default() }
    }

    fn paused(&mut self, flow: Flow, Activity { calls, idle }: &Activity) {
        let span = idle.latest();
        if let Some(last) = self.notes.pauses.last_mut().filter(|it| it.time.start == span.start) {
            return last.time.end = span.end;
        }
        let site = calls.link(calls.path()).site;
        let routine = callee(&instruction_at(self.origin, site)).map(Place::at);
        let is_all_waiting = self.sites.contains_key(&Hook::before(site))
            && routine.is_some_and(|routine| only_waits(self.origin, routine));
        let is_halt = flow == Flow::Halted;
        let halt = (is_halt && !span.pc.bank.is_rom()).then_some(span.pc);
        let removal = is_all_waiting.then_some(site).or(halt);
        // A wait that is skipped straight after an interrupt is heard of at its `IN`. Under that
        // name it would be a wait of its own, which a forecast lets slip by a frame.
        let head = (flow == Flow::Polled).then(|| head_of_wait(self.origin, span.pc)).flatten();
        self.notes.pauses.push(Pause {
            time: span.start..span.end,
            place: head.unwrap_or(span.pc),
            is_halt,
            removal,
        });
    }
}

impl Tool for Recorder<'_> {
    fn focus(&self) -> Option<Arc<Focus>> {
        Some(self.focus.clone())
    }

    fn stepped(&mut self, progress: Progress, activity: &Activity) -> Verdict {
        let Progress { step, registers, path_before, depth_before, idled, .. } = progress;
        if idled.is_some() {
            self.paused(step.flow, activity);
        }
        let (notes, path) = (&mut self.notes, activity.calls.path());
        let mut visit = |hook: Hook, time: Ticks, depth: usize| {
            if self.sites.contains_key(&hook) {
                notes.visits.push((time, hook, notes.in_handler));
                notes.depths.insert(hook, depth);
            }
        };
        if !matches!(step.flow, Flow::Interrupt | Flow::Halted | Flow::Polled) {
            visit(Hook::before(step.pc), step.start, depth_before);
        }
        if step.flow == Flow::Return && activity.calls.link(path_before).entry != Entry::Interrupt {
            let place = step.next.after((HOOK_BYTES as u16).wrapping_neg());
            visit(Hook { place, is_after: true }, step.end, activity.calls.task().frames.len());
        }
        if self.main_loop.as_mut().is_some_and(|starts| starts.follows(step, registers)) {
            notes.passes.push(step.end);
        }
        if path != path_before {
            notes.paths.push((step.end, path));
            let in_handler = activity.calls.is_in_handler(path);
            if std::mem::replace(&mut notes.in_handler, in_handler) && !in_handler {
                notes.handled = Some(step.end);
            } else if let Some(handled) = notes.handled.take_if(|_| in_handler) {
                let (time, place) = (handled..step.start, step.next);
                notes.between_handlers.push(Pause { time, place, is_halt: true, removal: None });
            }
        }
        Verdict::Continue
    }
}
