//! Finds the machine that a program needs by loading it, on the smaller model first.
//!
//! A load that shows no sign of wanting more is the only one. Otherwise it starts again on other
//! hardware, which is kept if the program makes use of it. The last load is always a whole one
//! from switching on, so the state is the same as if the user had named that hardware.

use std::sync::Arc;

use anyhow::{Error, Result};

use super::ahead::{Ahead, line_with};
use super::attempt::{Attempt, Question, Sign};
use super::outcome::{Outcome, wants_ay};
use super::paging::PagingWatch;
use super::starting::start;
use super::{LoadingFailed, port_code};
use crate::common::{Config, Model};
use crate::machine::operator::{Chore, Operator, Progress};
use crate::machine::{Absent, Machine, Mishap, Setup};
use crate::media::{Media, basic};

/// How long a program is watched on the larger model. After `USR 0` it is watched for longer, so
/// that a crash which only comes a little later is not taken for a cure.
const LARGER_FRAMES: u64 = 300;
const USR_0_FRAMES: u64 = 600;

/// What a 464 says of a word that only the 6128's BASIC has.
const SYNTAX_ERROR: &str = "Syntax error";

pub struct Trial {
    media: Media,
    setup: Arc<dyn Setup>,
    attempt: Attempt,
    /// Its notes are held back until the attempt is known to be the last.
    operator: Operator,
    has_listened: bool,
    /// The first since the tape began to play.
    mishap: Option<Mishap>,
}

pub fn begin(media: &Media, config: Config, setup: Arc<dyn Setup>) -> Result<(Machine, Operator)> {
    let first = Attempt { config, question: Question::Model, reason: None };
    let has_128_basic = !setup.names_model() && needs_128_basic(media, config);
    let on_128k = has_128_basic.then(|| first.on_larger_model(Sign::Basic128)).flatten();
    let on_128k = on_128k.and_then(|attempt| attempt.begin(media, &setup).ok());
    on_128k.map_or_else(|| first.begin(media, &setup), Ok)
}

fn needs_128_basic(media: &Media, config: Config) -> bool {
    let programs =
        || if let Media::Tape(tape) = media { basic::sinclair_programs(tape) } else { vec![] };
    config.model == Model::Zx48 && programs().iter().any(|it| basic::sinclair::needs_128k(it))
}

impl Attempt {
    fn begin(self, media: &Media, setup: &Arc<dyn Setup>) -> Result<(Machine, Operator)> {
        let (mut machine, operator) = start(media, self.config, &**setup)?;
        let is_asked = match self.question {
            Question::Model => self.config.model == Model::Zx128 && !self.config.usr0,
            Question::Larger(..) | Question::Usr0(..) => true,
            Question::Ay | Question::None => false,
        };
        machine.paging_watch = is_asked.then(|| PagingWatch::new(self.config));
        let trial = Trial {
            media: media.clone(),
            setup: Arc::clone(setup),
            attempt: self,
            operator,
            has_listened: false,
            mishap: None,
        };
        Ok((machine, Operator::new(vec![Box::new(trial)], Vec::new())))
    }
}

impl Chore for Trial {
    fn act(&mut self, machine: &mut Machine, notes: &mut Vec<String>) -> Result<Progress> {
        self.has_listened |= machine.is_listening();
        // An operator that types on has expected whatever went before.
        let counts = self.has_listened && machine.keys().is_empty();
        self.mishap = self.mishap.or_else(|| machine.mishap()).filter(|_| counts);
        let failure = match self.operator.act(machine) {
            Ok(true) if !self.has_paged_in_vain(machine) => return Ok(Progress::Waiting),
            Ok(_) => None,
            Err(error) if error.is::<LoadingFailed>() => Some(error),
            Err(error) => return Err(error),
        };
        let mut outcome = self.look_ahead(machine, failure);
        match self.next_attempt(&mut outcome).map(|next| next.begin(&self.media, &self.setup)) {
            Some(Ok(fresh)) => return Ok(Progress::Restart(Box::new(fresh))),
            // The user's ROM fits only this model, or the other's is not installed.
            Some(Err(_)) => {
                self.attempt.question = Question::None;
                if outcome.failure.is_none() {
                    return self.act(machine, notes);
                }
            }
            None => {}
        }
        machine.paging_watch = None;
        notes.extend(self.attempt.reason.take());
        notes.append(&mut self.operator.take_notes());
        outcome.failure.map_or(Ok(Progress::Done), Err)
    }
}

impl Trial {
    fn may_grow(&self) -> bool {
        matches!(self.attempt.question, Question::Model)
            && matches!(self.attempt.config.model, Model::Zx48 | Model::Cpc464)
            && !self.setup.names_model()
    }

    fn has_paged_in_vain(&self, machine: &Machine) -> bool {
        machine.absent_hardware().intersects(Absent::MEMORY | Absent::STRAY_PAGING)
            && self.may_grow()
    }

    fn look_ahead(&self, machine: &Machine, failure: Option<Error>) -> Outcome {
        let mut ahead = Ahead::of(machine);
        ahead.mishap = self.mishap;
        let frames = match &self.attempt.question {
            Question::Usr0(..) => ahead.starting_frames() + USR_0_FRAMES,
            _ if machine.paging_watch.is_some() => ahead.starting_frames().max(LARGER_FRAMES),
            _ => ahead.starting_frames(),
        };
        if failure.is_none() {
            ahead.watch(frames, |machine| self.has_paged_in_vain(machine));
        }
        Outcome::new(ahead, failure)
    }

    fn next_attempt(&self, outcome: &mut Outcome) -> Option<Attempt> {
        let attempt = &self.attempt;
        let settled = Attempt { question: Question::None, ..attempt.clone() };
        match &attempt.question {
            Question::Model if self.may_grow() => match self.sign_of_larger_model(outcome) {
                Some(sign) => attempt.on_larger_model(sign),
                None => outcome.needs_ay().then(|| attempt.with_ay()),
            },
            Question::Model => {
                Some(attempt.after_usr_0(self.reason_for_usr_0(outcome)?, None, settled))
            }
            &Question::Larger(sign, ref smaller) => {
                let why = self.reason_for_usr_0(outcome).filter(|_| sign != Sign::Basic128);
                let verdict = (!outcome.bears_out(sign)).then(|| Attempt::clone(smaller));
                match why {
                    Some(why) => {
                        Some(attempt.after_usr_0(why, Some(sign), verdict.unwrap_or(settled)))
                    }
                    None => verdict,
                }
            }
            Question::Usr0(sign, fallback) => {
                let is_cure = outcome.is_well() && sign.is_none_or(|sign| outcome.bears_out(sign));
                (!is_cure).then(|| Attempt::clone(fallback))
            }
            Question::Ay => {
                outcome.play(wants_ay);
                outcome.needs_ay().then(|| attempt.with_ay())
            }
            Question::None => None,
        }
    }

    fn sign_of_larger_model(&self, outcome: &mut Outcome) -> Option<Sign> {
        let has_stopped = !outcome.is_well();
        let is_464 = self.attempt.config.model == Model::Cpc464;
        let report =
            (is_464 && has_stopped).then(|| outcome.ahead.machine.error_report()).flatten();
        // The picture is read only if it matters, since that takes as long as many frames.
        let says_128 = || line_with(&outcome.ahead.machine, &["128"]).is_some();
        let has_complained = outcome.ahead.has_port_code() && (has_stopped || says_128());
        outcome.play(|machine| self.has_paged_in_vain(machine));
        let absent = outcome.ahead.machine.absent_hardware();
        if absent.contains(Absent::STRAY_PAGING) {
            Some(Sign::StrayPaging)
        } else if absent.contains(Absent::MEMORY) {
            Some(Sign::Paging)
        } else if report.is_some_and(|(report, _)| report.contains(SYNTAX_ERROR)) {
            Some(Sign::SyntaxError)
        } else {
            (has_complained || self.basic_mentions(port_code::BANK_M)).then_some(Sign::Suspicion)
        }
    }

    fn reason_for_usr_0(&self, outcome: &Outcome) -> Option<&'static str> {
        let machine = &outcome.ahead.machine;
        let watch = machine.paging_watch.as_ref()?;
        if machine.model() != Model::Zx128 {
            None
        } else if watch.is_overruled && !self.basic_mentions(port_code::BANK_M) {
            Some("128 BASIC undoes the program's paging")
        } else {
            (!outcome.is_well()).then_some("the program fails under 128 BASIC")
        }
    }

    fn basic_mentions(&self, number: &[u8]) -> bool {
        let Media::Tape(tape) = &self.media else { return false };
        let programs = basic::sinclair_programs(tape);
        programs.iter().any(|program| program.windows(number.len()).any(|bytes| bytes == number))
    }
}
