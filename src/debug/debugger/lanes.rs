//! The race chart's frame, shared out among the routines that matter most in it.

use std::cmp::Reverse;
use std::ops::Range;

use super::frame_trace::FrameTrace;
use crate::common::{Place, Ticks};
use crate::debug::beam::{Blame, ScreenWrite};
use crate::debug::calls::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Occupant {
    Routine(Place),
    /// All the routines that there is no room for.
    Others,
    Waiting,
}

pub struct Lane<'a> {
    pub occupant: Occupant,
    /// When it ran, apart from what it called.
    pub spans: Vec<Range<Ticks>>,
    pub writes: Vec<&'a ScreenWrite>,
}

impl Lane<'_> {
    pub fn ticks(&self) -> Ticks {
        self.spans.iter().map(|span| span.end - span.start).sum()
    }
}

impl FrameTrace {
    /// At most `most` lanes. Routines that write to the screen are chosen first, and then those that
    /// take longest. One that is blamed stands for all that it calls.
    pub fn lanes(&self, blame: Option<Blame>, most: usize) -> Vec<Lane<'_>> {
        let occupant = |path: Path| {
            let is_blamed = |routine: &Place| blame.is_some_and(|it| it.names(*routine));
            let mut routines = self.calls.links(path).map(|link| link.routine);
            Occupant::Routine(routines.find(is_blamed).unwrap_or(self.calls.link(path).routine))
        };
        let mut lanes = Vec::new();
        for band in &self.chart.bands {
            let occupant = if band.is_idle { Occupant::Waiting } else { occupant(band.path) };
            lane_of(&mut lanes, occupant).spans.push(band.start..band.end);
        }
        for write in &self.chart.writes {
            lane_of(&mut lanes, occupant(write.writer.path)).writes.push(write);
        }
        lanes.sort_by_cached_key(|lane| {
            Reverse((lane.occupant == Occupant::Waiting, lane.writes.len(), lane.ticks()))
        });
        if lanes.len() > most {
            for lesser in lanes.split_off(most.saturating_sub(1)) {
                let others = lane_of(&mut lanes, Occupant::Others);
                others.spans.extend(lesser.spans);
                others.writes.extend(lesser.writes);
            }
        }
        lanes.sort_by_key(|lane| match lane.occupant {
            Occupant::Routine(_) => {
                (Occupant::Routine(Place::default()), lane.spans.first().map(|span| span.start))
            }
            other => (other, None),
        });
        lanes
    }
}

fn lane_of<'list, 'a>(lanes: &'list mut Vec<Lane<'a>>, occupant: Occupant) -> &'list mut Lane<'a> {
    let place = lanes.iter().position(|lane| lane.occupant == occupant).unwrap_or_else(|| {
        lanes.push(Lane { occupant, spans: Vec::new(), writes: Vec::new() });
        lanes.len() - 1
    });
    &mut lanes[place]
}
