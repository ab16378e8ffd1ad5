//! A cure as code: the same instructions as text for the author's source and as bytes to poke.

use crate::common::{Family, Place};
use crate::debug::flow::instruction_at;
use crate::debug::opcodes::{CALL, JP, NOP, RET};
use crate::machine::{Event, Machine};
use crate::z80::disassemble::Instruction;

/// A shorter instruction leaves no room for the jump that replaces it.
pub const HOOK_BYTES: usize = 3;
/// The most that one insertion takes, with the instruction that it displaces and the jump back.
pub const STUB_BYTES: u16 = 36;
/// How many readings of the floating bus, of 35 T-states, must be idle to prove the border.
const BORDER_READINGS: u8 = 32;
pub const BORDER_PROOF_TICKS: u32 = BORDER_READINGS as u32 * 35;

/// How a program can find the beam.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Wait {
    /// A Spectrum's `HALT`.
    Interrupt,
    /// With interrupts off, a Spectrum's floating bus shows when the beam has left the paper.
    PaperEnd,
    Vsync,
}

/// Where code can be put in: before an instruction, or after a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Hook {
    pub place: Place,
    pub is_after: bool,
}

impl Hook {
    pub fn before(place: Place) -> Self {
        Self { place, is_after: false }
    }
}

/// A wait, a delay, or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Insertion {
    pub site: Hook,
    pub wait: Option<Wait>,
    /// Passes of a delay loop, after any wait.
    pub passes: u16,
}

/// How long a pass of the delay loop takes, in memory that is not contended.
pub fn pass_ticks(family: Family) -> u32 {
    match family {
        Family::Spectrum => 26,
        Family::Cpc => 28,
    }
}

impl Insertion {
    /// Each line of assembly, and its bytes if the first is at `origin`. No register is changed.
    pub fn code(&self, origin: u16) -> Vec<(String, Vec<u8>)> {
        let [[past_low, past_high], [low, high]] =
            [origin.wrapping_add(8), self.passes].map(u16::to_le_bytes);
        let (count, proof) = (format!("ld bc,{}", self.passes), format!("ld b,{BORDER_READINGS}"));
        let back = |distance: i8| distance.wrapping_neg() as u8;
        let mut code = vec![("", "push af", vec![0xF5]), ("", "push bc", vec![0xC5])];
        code.extend(match self.wait {
            None => vec![],
            // The routine may have callers that were not seen, with interrupts off.
            Some(Wait::Interrupt) => vec![
                ("", "ld a,i", vec![0xED, 0x57]),
                ("", "jp po,woken@", vec![0xE2, past_low, past_high]),
                ("", "halt", vec![0x76]),
                ("woken@:", "", vec![]),
            ],
            Some(Wait::PaperEnd) => vec![
                ("top@:", "in a,($FF)", vec![0xDB, 0xFF]),
                ("", "inc a", vec![0x3C]),
                ("", "jr z,top@", vec![0x28, back(5)]),
                ("paper@:", &proof, vec![0x06, BORDER_READINGS]),
                ("border@:", "in a,($FF)", vec![0xDB, 0xFF]),
                ("", "inc a", vec![0x3C]),
                ("", "jr nz,paper@", vec![0x20, back(7)]),
                ("", "djnz border@", vec![0x10, back(7)]),
            ],
            Some(Wait::Vsync) => vec![
                ("", "ld b,$F5", vec![0x06, 0xF5]),
                ("last@:", "in a,(c)", vec![0xED, 0x78]),
                ("", "rra", vec![0x1F]),
                ("", "jr c,last@", vec![0x38, back(5)]),
                ("vsync@:", "in a,(c)", vec![0xED, 0x78]),
                ("", "rra", vec![0x1F]),
                ("", "jr nc,vsync@", vec![0x30, back(5)]),
            ],
        });
        if self.passes > 0 {
            code.extend([
                ("", &count[..], vec![0x01, low, high]),
                ("delay@:", "dec bc", vec![0x0B]),
                ("", "ld a,b", vec![0x78]),
                ("", "or c", vec![0xB1]),
                ("", "jr nz,delay@", vec![0x20, back(5)]),
            ]);
        }
        code.extend([("", "pop bc", vec![0xC1]), ("", "pop af", vec![0xF1])]);
        let named = |text: &str| text.replace('@', &format!("_{:04x}", self.site.place.address));
        let line = |label, text| format!("{:<13}{}", named(label), named(text)).trim_end().into();
        code.into_iter().map(|(label, text, bytes)| (line(label, text), bytes)).collect()
    }
}

/// Where an unconditional call goes.
pub fn callee(instruction: &Instruction) -> Option<u16> {
    instruction.reference().filter(|_| instruction.bytes[0] == CALL)
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Patch {
    pub insertions: Vec<Insertion>,
    /// A `HALT`, or a call that only waits, which is taken out.
    pub removal: Option<Place>,
    /// Memory that the program does not use.
    pub spare: Place,
}

impl Patch {
    /// What to store where, in a machine that has yet to be patched.
    fn pokes(&self, machine: &Machine) -> Vec<(Place, Vec<u8>)> {
        let to = |opcode: u8, address: u16| [&[opcode][..], &address.to_le_bytes()].concat();
        let mut pokes = Vec::new();
        for (insertion, stub) in self.stubs() {
            let displaced = instruction_at(machine, insertion.site.place);
            let code = |origin| insertion.code(origin).into_iter().flat_map(|(_, bytes)| bytes);
            // A call is made from where it was, since the routine may read what follows it.
            let (opcode, lead_in, way_on) = match callee(&displaced) {
                Some(_) if insertion.site.is_after => (CALL, displaced.bytes.clone(), vec![RET]),
                Some(routine) => (CALL, Vec::new(), to(JP, routine)),
                None => {
                    (JP, Vec::new(), [&displaced.bytes[..], &to(JP, displaced.next())].concat())
                }
            };
            let mut hook = to(opcode, stub.address);
            hook.resize(displaced.bytes.len(), NOP);
            let code = code(stub.address + lead_in.len() as u16);
            let bytes = lead_in.into_iter().chain(code).chain(way_on).collect();
            pokes.extend([(stub, bytes), (insertion.site.place, hook)]);
        }
        let removed = |place| (place, vec![NOP; instruction_at(machine, place).bytes.len()]);
        pokes.extend(self.removal.map(removed));
        pokes
    }

    fn stubs(&self) -> impl Iterator<Item = (&Insertion, Place)> {
        self.insertions.iter().zip((0..).map(|index| self.spare.after(index * STUB_BYTES)))
    }

    pub fn applied_to(&self, machine: &Machine) -> Machine {
        let mut patched = machine.clone();
        for (place, bytes) in self.pokes(machine) {
            patched.apply(Event::Poke(place, bytes.into())).expect("code ran in that bank");
        }
        patched
    }

    /// The script lines that do what [`Self::applied_to`] does.
    pub fn lines(&self, machine: &Machine) -> Vec<String> {
        let line = |(place, bytes): (Place, Vec<u8>)| {
            let bytes: String = bytes.iter().map(|byte| format!(", 0x{byte:02X}")).collect();
            let is_paged_in = machine.memory_map().write_place(place.address) == place;
            let bank = place.bank.ram().filter(|_| !is_paged_in);
            let bank = bank.map(|bank| format!(" in bank {bank}")).unwrap_or_default();
            format!("poke 0x{:04X}{bytes}{bank}", place.address)
        };
        self.pokes(machine).into_iter().map(line).collect()
    }

    /// The address of a routine of the patched program, as `machine` without the patch knows it.
    pub fn unpatched(&self, routine: Place, machine: &Machine) -> u16 {
        let hooked = self.stubs().find(|&(_, stub)| stub == routine);
        let callee = hooked.and_then(|(it, _)| callee(&instruction_at(machine, it.site.place)));
        callee.unwrap_or(routine.address)
    }
}
