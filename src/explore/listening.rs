//! Listens to the CPU for code that has never run, and for the game's variables.
//!
//! A variable is a byte that is written by an instruction that writes to few others, which leaves
//! out the screen, buffers and the stack. Listening is slow, so it is done only at addresses where
//! there may be news, and most play is heard only if its RAM shows that it did something new.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::variables::Origin;
use crate::common::{
    BANK_BYTES, Family, Focus, Interests, Observer, Place, Registers, Step, Verdict, Write,
};
use crate::debug::flow::instruction_at;
use crate::machine::Machine;

/// An instruction that writes to more bytes than this works on a buffer.
const MOST_BYTES_OF_A_WRITER: usize = 48;
const MOST_VARIABLES: usize = 2048;
/// An address is no longer listened to once it has spent this. Clearing it costs less than setting it.
const HEARINGS: u8 = 64;
const SETTING_COST: u8 = 8;

/// Hears one episode.
pub struct Listener {
    focus: Arc<Focus>,
    /// Places that may never have run, in order.
    pub new_code: Vec<Place>,
    has_run: FxHashSet<Place>,
    /// By the writer and the byte: whether it was set to anything but zero.
    writes: FxHashMap<(Place, Place), bool>,
}

impl Observer for Listener {
    fn interests(&self) -> Interests {
        Interests::empty()
    }

    fn focus(&self) -> Option<Arc<Focus>> {
        Some(self.focus.clone())
    }

    fn stepped(&mut self, step: &Step, registers: &Registers) -> Verdict {
        if !registers.halted && self.has_run.insert(step.next) {
            self.new_code.push(step.next);
        }
        Verdict::Continue
    }

    fn wrote(&mut self, write: &Write) -> Verdict {
        // All pushes count as one writer's.
        let writer = if write.is_push { Place::default() } else { write.pc };
        *self.writes.entry((writer, write.place)).or_default() |= write.new != 0;
        Verdict::Continue
    }
}

/// What a [`Listener`] heard that may be news.
pub struct Heard {
    /// Instructions, with their lengths.
    code: Vec<(Place, u16)>,
    /// Each writer, address and offset in RAM, and whether it was set to anything but zero.
    writes: Vec<(Place, u16, u32, bool)>,
    /// Offsets in RAM that differ from the start for the first time.
    touched: Vec<usize>,
}

/// All that has been heard.
pub struct Listening {
    focus: Arc<Focus>,
    /// The instructions that have run.
    pub code: FxHashSet<Place>,
    /// The slots in which one address may be several places.
    is_paged: [bool; 4],
    hearings_left: Vec<u8>,
    /// The bytes that each instruction has written, by their offsets in RAM, while they are few.
    writers: BTreeMap<Place, Option<Vec<u32>>>,
    first_ram: Vec<u8>,
    /// All ones for each byte of RAM that no episode has left changed.
    untouched: Vec<u8>,
}

impl Listening {
    /// Without `seeks_variables`, it only notes which code runs.
    pub fn new(machine: &Machine, seeks_variables: bool) -> Self {
        let writes = if seeks_variables { Interests::WRITES } else { Interests::empty() };
        let mut focus = Arc::<Focus>::default();
        Arc::make_mut(&mut focus).add(0, 0x1_0000, Interests::EVERY_STEP | writes);
        Self {
            focus,
            code: FxHashSet::default(),
            is_paged: std::array::from_fn(|slot| {
                let has_rom = machine.model().family() == Family::Cpc && slot % 3 == 0;
                has_rom || machine.banks_by_slot()[slot].len() > 1
            }),
            hearings_left: vec![HEARINGS; 0x1_0000],
            writers: BTreeMap::new(),
            first_ram: machine.ram().to_vec(),
            untouched: vec![u8::MAX; machine.ram().len()],
        }
    }

    pub fn listener(&self) -> Listener {
        let (new_code, has_run, writes) = Default::default();
        Listener { focus: self.focus.clone(), new_code, has_run, writes }
    }

    /// For each byte of RAM, the bits that show it changed for the first time.
    fn first_changes<'a>(&'a self, ram: &'a [u8]) -> impl Iterator<Item = u8> + 'a {
        let known = self.first_ram.iter().zip(&self.untouched);
        known.zip(ram).map(|((first, untouched), now)| (first ^ now) & untouched)
    }

    pub fn shows_news(&self, ram: &[u8]) -> bool {
        self.first_changes(ram).fold(0, |all, bits| all | bits) != 0
    }

    /// Sums up what was heard of a machine that is now as `machine` is.
    pub fn sum_up(&self, listener: Listener, machine: &Machine) -> Heard {
        let new = listener.new_code.into_iter().filter(|place| !self.code.contains(place));
        let length = |place| instruction_at(machine, place).bytes.len() as u16;
        let writes = listener.writes.into_iter().filter_map(|((writer, place), is_set)| {
            Some((writer, place.address, machine.offset_of(place)?, is_set))
        });
        let mut writes: Vec<_> = writes.collect();
        writes.sort_unstable();
        let touched = self.first_changes(machine.ram()).enumerate().filter(|&(_, bits)| bits != 0);
        Heard {
            code: new.map(|place| (place, length(place))).collect(),
            writes,
            touched: touched.map(|(offset, _)| offset).collect(),
        }
    }

    pub fn learn(&mut self, Heard { code, writes, touched }: Heard) {
        touched.into_iter().for_each(|offset| self.untouched[offset] = 0);
        let focus = Arc::make_mut(&mut self.focus);
        let mut mute = |address: u16, interests| focus.set(address, focus.at(address) - interests);
        for (place, length) in code {
            self.code.insert(place);
            // Another bank's code shows by the calls into it.
            let is_paged = self.is_paged[usize::from(place.address / BANK_BYTES)];
            let known = if is_paged {
                Interests::EVERY_STEP - Interests::CALLS
            } else {
                Interests::EVERY_STEP
            };
            (0..length).for_each(|distance| mute(place.address.wrapping_add(distance), known));
        }
        for (writer, address, offset, is_set) in writes {
            let left = &mut self.hearings_left[usize::from(address)];
            *left = left.saturating_sub(if is_set { SETTING_COST } else { 1 });
            if *left == 0 {
                mute(address, Interests::WRITES);
            }
            let bytes =
                self.writers.entry(writer).or_insert((writer != Place::default()).then(Vec::new));
            bytes
                .iter_mut()
                .filter(|bytes| !bytes.contains(&offset))
                .for_each(|bytes| bytes.push(offset));
            bytes.take_if(|bytes| bytes.len() > MOST_BYTES_OF_A_WRITER);
        }
    }

    /// By their offsets in RAM.
    pub fn variables(&self) -> BTreeMap<u32, Origin> {
        let writers =
            self.writers.iter().filter_map(|(writer, bytes)| Some((writer, bytes.as_ref()?)));
        let mut writers: Vec<_> = writers.collect();
        writers.sort_by_key(|(_, bytes)| bytes.len());
        let mut variables = BTreeMap::new();
        let writes = writers
            .into_iter()
            .flat_map(|(writer, bytes)| bytes.iter().map(move |&offset| (writer, offset)));
        for (writer, offset) in writes.take(MOST_VARIABLES) {
            let origin = Origin { first: self.first_ram[offset as usize], is_firmwares: true };
            variables.entry(offset).or_insert(origin).is_firmwares &= writer.bank.is_rom();
        }
        variables
    }
}
