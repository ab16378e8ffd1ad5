//! Several observers on one run.

use std::sync::Arc;

use super::{Focus, Interests, Observer, PortAccess, Read, Registers, Step, Verdict, Write};

/// Two observers, each of which hears only what it asked for. Nest pairs for more.
pub struct Pair<A, B> {
    first: Member<A>,
    second: Member<B>,
}

struct Member<T> {
    observer: T,
    interests: Interests,
    focus: Option<Arc<Focus>>,
    /// The waits of steps that it did not hear of.
    waited: u32,
    has_stopped: bool,
}

impl<A: Observer, B: Observer> Pair<A, B> {
    /// Their interests are asked now, so make a pair for each run.
    pub fn new(first: A, second: B) -> Self {
        Self { first: Member::new(first), second: Member::new(second) }
    }

    /// Whether each has asked to stop.
    pub fn stops(&self) -> (bool, bool) {
        (self.first.has_stopped, self.second.has_stopped)
    }
}

/// Gives `run` one observer for as many of these as there are.
pub fn with_either<Ran>(
    first: Option<&mut impl Observer>,
    second: Option<&mut (dyn Observer + '_)>,
    run: impl FnOnce(Option<&mut dyn Observer>) -> Ran,
) -> Ran {
    match (first, second) {
        (Some(first), Some(second)) => run(Some(&mut Pair::new(first, second))),
        (Some(first), None) => run(Some(first)),
        (None, second) => run(second.map(|second| second as _)),
    }
}

impl<T: Observer> Member<T> {
    fn new(observer: T) -> Self {
        let (interests, focus) = (observer.interests(), observer.focus());
        Self { observer, interests, focus, waited: 0, has_stopped: false }
    }

    #[inline(always)]
    fn tell(
        &mut self,
        interest: Interests,
        address: u16,
        news: impl FnOnce(&mut Self) -> Verdict,
    ) -> Verdict {
        let there = self.focus.as_deref().unwrap_or(Focus::NOWHERE).at(address);
        let stops = (self.interests | there).intersects(interest) && news(self) == Verdict::Stop;
        self.has_stopped |= stops;
        Verdict::stop_if(stops)
    }

    #[inline(always)]
    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        self.waited += step.waited;
        self.tell(step.flow.interest(), step.next.address, |member| {
            let step = Step { waited: std::mem::take(&mut member.waited), ..*step };
            member.observer.stepped(&step, registers)
        })
    }

    fn run_ended(&mut self, waited: u32) {
        self.observer.run_ended(waited + std::mem::take(&mut self.waited));
    }
}

/// Passes an access on to each member that has this interest at this address.
macro_rules! tell_both {
    ($method:ident($access:ident: $kind:ty), $interest:expr, $address:expr) => {
        #[inline]
        fn $method(&mut self, $access: &$kind) -> Verdict {
            self.first.tell($interest, $address, |member| member.observer.$method($access))
                | self.second.tell($interest, $address, |member| member.observer.$method($access))
        }
    };
}

impl<A: Observer, B: Observer> Observer for Pair<A, B> {
    fn interests(&self) -> Interests {
        self.first.interests | self.second.interests
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        Focus::of_both(self.first.focus.clone(), self.second.focus.clone())
    }

    #[inline]
    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        self.first.stepped(step, registers) | self.second.stepped(step, registers)
    }

    fn run_ended(&mut self, waited: u32) {
        self.first.run_ended(waited);
        self.second.run_ended(waited);
    }

    tell_both!(read(read: Read), Interests::READS, read.place.address);
    tell_both!(wrote(write: Write), Write::interest(write.is_push), write.place.address);
    tell_both!(port_read(access: PortAccess), Interests::PORTS, access.port);
    tell_both!(port_written(access: PortAccess), Interests::PORTS, access.port);
}

/// A borrowed observer can be half of a pair, and be asked what it saw afterwards.
impl<T: Observer + ?Sized> Observer for &mut T {
    fn interests(&self) -> Interests {
        (**self).interests()
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        (**self).focus()
    }

    #[inline]
    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        (**self).stepped(step, registers)
    }

    fn run_ended(&mut self, waited: u32) {
        (**self).run_ended(waited);
    }

    #[inline]
    fn read(&mut self, read: &Read) -> Verdict {
        (**self).read(read)
    }

    #[inline]
    fn wrote(&mut self, write: &Write) -> Verdict {
        (**self).wrote(write)
    }

    #[inline]
    fn port_read(&mut self, access: &PortAccess) -> Verdict {
        (**self).port_read(access)
    }

    #[inline]
    fn port_written(&mut self, access: &PortAccess) -> Verdict {
        (**self).port_written(access)
    }
}
