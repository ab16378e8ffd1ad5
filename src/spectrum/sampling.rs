//! How long the passes of a loop take that only reads ports, when the ULA holds its reads up.

use super::board::Board;
use super::contention::PAPER_LINES;
use super::memory::Memory;
use crate::z80::{IO_TICKS, PassTimes, Samples};

impl<M: Memory> Board<M> {
    /// See [`crate::z80::Bus::sample_until`].
    #[inline(never)]
    pub fn sample_until(
        &self,
        mut now: u32,
        samples: Samples,
        until: u32,
        most: u32,
        times: &PassTimes,
    ) -> (u32, u32) {
        let paper_ticks = (PAPER_LINES * M::FRAME.line_ticks) as i32;
        let (start, end) = (self.paper_time(now), self.paper_time(until));
        if end < 0 || start >= paper_ticks {
            return samples.evenly_until(now, until, most, |now, _| now + IO_TICKS);
        }
        let mut passes = 0;
        // Within the paper every line is alike, so a table gives the first passes at once.
        if start >= 0 && end < paper_ticks {
            let contended = |port| u8::from(self.memory.is_contended(port));
            let kind =
                contended(samples.last.port) | samples.other.map_or(0, |it| contended(it.port) * 2);
            let (known_kind, table) = times.get_or_init(|| (kind, self.time_passes(samples)));
            if *known_kind == kind {
                let ends = &table[start as usize % M::FRAME.line_ticks as usize];
                let room = (end - start).min(i32::from(i16::MAX) - 1) as i16;
                let fitting: u16 = ends.iter().map(|&end| u16::from(end <= room)).sum();
                passes = most.min(fitting.saturating_sub(1).into());
                now += ends[passes as usize] as u32;
                if usize::from(fitting) < ends.len() {
                    return (passes, now);
                }
            }
        }
        while passes < most
            && let end = self.pass_end(now, samples)
            && end <= until
        {
            (passes, now) = (passes + 1, end);
        }
        (passes, now)
    }

    #[inline(always)]
    fn pass_end(&self, now: u32, samples: Samples) -> u32 {
        samples.end(
            now,
            #[inline(always)]
            |now, port| self.io_end(now, port),
        )
    }

    /// For each T-state of a line of the paper: how long 0, 1, 2... passes take that start then.
    #[cold]
    fn time_passes(&self, samples: Samples) -> Vec<[i16; 32]> {
        let first = M::FRAME.first_wait + self.lateness;
        let from = |start: u32| {
            let mut now = start;
            std::array::from_fn(|_| {
                let next = self.pass_end(now, samples);
                i16::try_from(std::mem::replace(&mut now, next) - start).unwrap_or(i16::MAX)
            })
        };
        (first..first + M::FRAME.line_ticks).map(from).collect()
    }
}
