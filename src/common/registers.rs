//! The Z80's state as plain data, for the CPU, snapshots and observers alike.

/// A register that users can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "Zilog's names")]
#[rustfmt::skip]
pub enum Register {
    A, F, B, C, D, E, H, L, Ixh, Ixl, Iyh, Iyl, I, R,
    Af, Bc, De, Hl, Ix, Iy, Sp, Pc,
    AltAf, AltBc, AltDe, AltHl,
    Im, Iff1, Iff2, Memptr,
}

impl Register {
    /// Every register, with its name in scripts.
    #[rustfmt::skip]
    pub const NAMES: [(&'static str, Self); 30] = [
        ("a", Self::A), ("f", Self::F), ("b", Self::B), ("c", Self::C),
        ("d", Self::D), ("e", Self::E), ("h", Self::H), ("l", Self::L),
        ("ixh", Self::Ixh), ("ixl", Self::Ixl), ("iyh", Self::Iyh), ("iyl", Self::Iyl),
        ("i", Self::I), ("r", Self::R),
        ("af", Self::Af), ("bc", Self::Bc), ("de", Self::De), ("hl", Self::Hl),
        ("ix", Self::Ix), ("iy", Self::Iy), ("sp", Self::Sp), ("pc", Self::Pc),
        ("af'", Self::AltAf), ("bc'", Self::AltBc), ("de'", Self::AltDe), ("hl'", Self::AltHl),
        ("im", Self::Im), ("iff1", Self::Iff1), ("iff2", Self::Iff2), ("memptr", Self::Memptr),
    ];

    /// The register of this name, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        let found = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        found.map(|&(_, register)| register)
    }

    /// The largest value that it holds.
    pub fn max(self) -> u16 {
        match (self, self.cells()) {
            (Self::Iff1 | Self::Iff2, _) => 1,
            (Self::Im, _) => 2,
            (Self::I | Self::R, _) | (_, Some((None, _))) => 0xFF,
            _ => 0xFFFF,
        }
    }

    /// Where its high and low bytes lie in [`Registers::bytes`].
    #[inline]
    const fn cells(self) -> Option<(Option<usize>, usize)> {
        use Registers as R;
        Some(match self {
            Self::A => (None, R::A),
            Self::F => (None, R::F),
            Self::B => (None, R::B),
            Self::C => (None, R::C),
            Self::D => (None, R::D),
            Self::E => (None, R::E),
            Self::H => (None, R::H),
            Self::L => (None, R::L),
            Self::Ixh => (None, R::IXH),
            Self::Ixl => (None, R::IXH + 1),
            Self::Iyh => (None, R::IYH),
            Self::Iyl => (None, R::IYH + 1),
            Self::Af => (Some(R::A), R::F),
            Self::Bc => (Some(R::B), R::C),
            Self::De => (Some(R::D), R::E),
            Self::Hl => (Some(R::H), R::L),
            Self::Ix => (Some(R::IXH), R::IXH + 1),
            Self::Iy => (Some(R::IYH), R::IYH + 1),
            _ => return None,
        })
    }
}

/// What the last instruction means for an interrupt that is due.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Deferral {
    #[default]
    None,
    /// `EI`: a maskable interrupt waits for one more instruction.
    AfterEi,
    /// `RETN` turned interrupts back on, too late for this instruction's end.
    AfterNmiReturn,
    /// `LD A,I` or `LD A,R`: an interrupt now clears the P/V flag that it set.
    AfterIff2Read,
    /// A DD or FD that another follows: no interrupt of either kind comes between them.
    AfterPrefix,
}

/// A byte in a word of its own. A load that is wider than the store before it stalls the host, and
/// the padding keeps the compiler from making one load of two neighbours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(align(8))]
pub(crate) struct Slot(pub u32);

/// All that a Z80 remembers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registers {
    /// The 8-bit registers in opcode order, F in the place of `(HL)`, then the halves of IX and IY.
    /// Pairs are not held as words, since rustc 1.95 miscompiles a load into half of one.
    pub(crate) bytes: [Slot; 12],
    /// AF', BC', DE' and HL'.
    pub(crate) alternates: [u16; 4],
    pub pc: u16,
    pub sp: u16,
    pub memptr: u16,
    pub i: u8,
    pub r: u8,
    pub im: u8,
    pub iff1: bool,
    pub iff2: bool,
    /// F if the last instruction computed flags, and otherwise 0. `SCF` and `CCF` leak it.
    pub q: u8,
    /// The PC of a halted Z80 is the address after its `HALT`.
    pub halted: bool,
    pub deferral: Deferral,
}

impl Registers {
    pub(crate) const B: usize = 0;
    pub(crate) const C: usize = 1;
    pub(crate) const D: usize = 2;
    pub(crate) const E: usize = 3;
    pub(crate) const H: usize = 4;
    pub(crate) const L: usize = 5;
    pub(crate) const F: usize = 6;
    pub(crate) const A: usize = 7;
    pub(crate) const IXH: usize = 8;
    pub(crate) const IYH: usize = 10;

    #[inline(always)]
    pub(crate) fn byte(&self, place: usize) -> u8 {
        self.bytes[place].0 as u8
    }

    #[inline(always)]
    pub(crate) fn set_byte(&mut self, place: usize, value: u8) {
        self.bytes[place].0 = value.into();
    }

    /// BC, DE, HL, IX or IY, by the place of its high byte.
    #[inline(always)]
    pub(crate) fn pair(&self, high: usize) -> u16 {
        u16::from_le_bytes([self.byte(high + 1), self.byte(high)])
    }

    #[inline(always)]
    pub(crate) fn set_pair(&mut self, high: usize, value: u16) {
        self.set_byte(high, (value >> 8) as u8);
        self.set_byte(high + 1, value as u8);
    }

    #[inline]
    pub fn get(&self, register: Register) -> u16 {
        match register {
            Register::I => self.i.into(),
            Register::R => self.r.into(),
            Register::Sp => self.sp,
            Register::Pc => self.pc,
            Register::AltAf => self.alternates[0],
            Register::AltBc => self.alternates[1],
            Register::AltDe => self.alternates[2],
            Register::AltHl => self.alternates[3],
            Register::Im => self.im.into(),
            Register::Iff1 => self.iff1.into(),
            Register::Iff2 => self.iff2.into(),
            Register::Memptr => self.memptr,
            _ => register.cells().map_or(0, |(high, low)| {
                u16::from_le_bytes([self.byte(low), high.map_or(0, |high| self.byte(high))])
            }),
        }
    }

    /// Keeps as much of `value` as the register holds.
    pub fn set(&mut self, register: Register, value: u16) {
        let [high_byte, low_byte] = value.to_be_bytes();
        match register {
            Register::I => self.i = low_byte,
            Register::R => self.r = low_byte,
            Register::Sp => self.sp = value,
            Register::Pc => self.pc = value,
            Register::AltAf => self.alternates[0] = value,
            Register::AltBc => self.alternates[1] = value,
            Register::AltDe => self.alternates[2] = value,
            Register::AltHl => self.alternates[3] = value,
            Register::Im => self.im = low_byte.min(2),
            Register::Iff1 => self.iff1 = value != 0,
            Register::Iff2 => self.iff2 = value != 0,
            Register::Memptr => self.memptr = value,
            _ => {
                if let Some((high, low)) = register.cells() {
                    self.set_byte(low, low_byte);
                    if let Some(high) = high {
                        self.set_byte(high, high_byte);
                    }
                }
            }
        }
    }
}
