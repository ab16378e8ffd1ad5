//! Says why a program crashed.

use super::alarm::{Alarm, AlarmKind, calls_at};
use super::departure::{Departure, DepartureFinder, Way};
use crate::common::{Flow, Place, Step, Ticks};
use crate::debug::flow::instruction_at;
use crate::debug::symbols::{Names, Symbols};
use crate::debug::timeline::{ByteHistory, Timeline};
use crate::machine::{Event, Machine, Mishap};

/// How far back to look for the program's last instruction, in turn. A program may be lost in the
/// firmware for long before that shows.
const LOOK_BACK_FRAMES: [u64; 3] = [60, 600, 6000];

/// None if the machine only did as it was told: it was reset, or refused a typed command.
pub(super) fn explain(
    mishap: Mishap,
    machine: &Machine,
    timeline: &Timeline,
    symbols: &Symbols,
) -> Option<Alarm> {
    let (now, names) = (machine.now(), Names::new(symbols, machine));
    // A Spectrum's firmware answers an NMI with a reset.
    let is_told = |(time, event): &(Ticks, Event)| match event {
        Event::Nmi => mishap == Mishap::Reset && *time >= timeline.frames_before(now, 2),
        _ => matches!(event, Event::Reset),
    };
    if timeline.events_between(0, now).iter().any(is_told) {
        return None;
    }
    let report = if mishap == Mishap::Error { Some(machine.error_report()?) } else { None };
    let look_backs = if report.is_some() { &LOOK_BACK_FRAMES[..1] } else { &LOOK_BACK_FRAMES };
    let departure = look_backs.iter().find_map(|&frames| departure(timeline, now, frames, symbols));
    // A routine that has returned to BASIC is not to blame for what BASIC does next.
    let departure = departure.filter(|it| {
        report.is_none() || it.way != Way::IntoFirmware || it.step.flow != Flow::Return
    });
    let what = match (report, mishap) {
        (Some((_, false)), _) if departure.is_none() => return None,
        (Some((report, _)), _) => format!("BASIC stopped it with the report \"{report}\""),
        (None, Mishap::Halted) => {
            let halt = machine.place_at(machine.registers().pc.wrapping_sub(1));
            let report =
                machine.error_report().map(|(it, _)| format!(", before the report \"{it}\""));
            format!(
                "it halted with interrupts off, at {}{}",
                names.long(halt),
                report.unwrap_or_default()
            )
        }
        (None, _) => "the machine has reset".into(),
    };
    let moment = departure.map_or(now, |departure| departure.step.start);
    let then = timeline.copy_at(moment);
    // A mishap shows when its frame has ended.
    let frame =
        then.beam().frame.saturating_sub((departure.is_none() && then.beam().line == 0).into());
    let explainer = Explainer { timeline, machine: &then, names };
    Some(Alarm {
        kind: AlarmKind::Crash,
        summary: format!("the program crashed in frame {frame}: {what}"),
        details: departure.map(|departure| explainer.details(departure)).unwrap_or_default(),
        // An interrupt strikes anywhere, so it is known by where it goes.
        culprit: departure.map(
            |Departure { step, .. }| if step.flow == Flow::Interrupt { step.next } else { step.pc },
        ),
        moment,
    })
}

fn departure(timeline: &Timeline, end: Ticks, frames: u64, symbols: &Symbols) -> Option<Departure> {
    let mut copy = timeline.copy_at(timeline.frames_before(end, frames));
    let mut finder = DepartureFinder::new(&copy, symbols);
    while copy.now() < end {
        let until = timeline.next_event_by(copy.now() + 1, end);
        timeline.replay(&mut copy, until, Some(&mut finder));
        finder.look_at(&copy);
    }
    finder.departure()
}

struct Explainer<'a> {
    timeline: &'a Timeline,
    /// As it stood before the step that left the program.
    machine: &'a Machine,
    names: Names,
}

impl Explainer<'_> {
    fn details(&self, Departure { step, way }: Departure) -> Vec<String> {
        let Step { pc, next, flow, .. } = step;
        let (at, to) = (self.names.long(pc), self.names.long(next));
        let instruction = instruction_at(self.machine, pc);
        let mut lines = vec![match flow {
            Flow::Interrupt => format!("its last own instruction was the one before {at}"),
            _ => format!("its last own instruction was `{instruction}`, at {at}"),
        }];
        lines.extend(calls_at(self.timeline, step.start, &self.names));
        lines.extend(match (way, flow) {
            (Way::Stayed, _) => None,
            (Way::Rewritten, _) => Some("that is not the instruction that ran there before".into()),
            (Way::StrayReturn(_), _) => {
                Some(format!("it returned to {to}, which no call had left on the stack"))
            }
            (_, Flow::Return) => Some(format!("it returned to {to}")),
            (_, Flow::Interrupt) => Some(format!("an interrupt in mode 2 then went to {to}")),
            (_, Flow::Call) => Some(format!("it called {to}")),
            (_, Flow::Jump | Flow::ComputedJump) => Some(format!("it jumped to {to}")),
            _ => Some(format!("it ran on into {to}")),
        });
        let code = |place: Place| {
            let length = instruction_at(self.machine, place).bytes.len() as u16;
            (0..length).map(move |distance| place.after(distance)).collect::<Vec<_>>()
        };
        let word = |place: Place| vec![place, place.after(1)];
        let vector = u16::from_le_bytes([0xFF, self.machine.registers().i]);
        lines.extend(match (way, flow) {
            (Way::StrayReturn(slot), _) => self.last_write("that return address", &word(slot)),
            (_, Flow::Interrupt) => {
                self.last_write("the vector", &word(self.machine.place_at(vector)))
            }
            _ => self.last_write("that instruction", &code(pc)),
        });
        if way == Way::StrayJump && flow != Flow::Interrupt {
            lines.extend(self.last_write("the code there", &code(next)));
        }
        lines
    }

    /// Who last wrote any of these bytes, unless they are as they were loaded.
    fn last_write(&self, what: &str, places: &[Place]) -> Vec<String> {
        let (timeline, now) = (self.timeline, self.machine.now());
        let latest =
            |&place: &Place| ByteHistory::latest(timeline, self.machine.offset_of(place)?, now);
        let write = places.iter().filter_map(latest).max_by_key(|past| past.write.time);
        let is_poke = |(_, event): &&(Ticks, Event)| {
            matches!(event, Event::Poke(start, bytes) if places.iter().any(|place| {
                usize::from(place.address.wrapping_sub(start.address)) < bytes.len()
            }))
        };
        let since = write.map_or(0, |past| past.write.time);
        if timeline.events_between(since, now).iter().any(|event| is_poke(&event)) {
            return vec![format!("{what} was last written by a `poke`")];
        }
        let Some(past) = write else { return Vec::new() };
        let (pc, place) = (past.write.pc, past.write.place);
        let before = timeline.copy_at(past.write.time);
        let how = if past.write.is_push { "a push" } else { "a store" };
        let told = format!(
            "{what}, at {}, was last written in frame {} by {how}: `{}`, at {}",
            self.names.address(place),
            past.frame,
            instruction_at(&before, pc),
            self.names.long(pc),
        );
        [vec![told], calls_at(timeline, past.write.time, &self.names)].concat()
    }
}
