//! The 8255: port A is the AY's data bus, port B senses, and port C drives the AY, the keyboard
//! and the tape.
//!
//! From its data sheet, and what Kevin Thacker's `ppi` test found on real machines. Nothing in a
//! CPC answers the handshakes of modes 1 and 2, so those modes only take port C's lines away.

const SETS_MODE: u8 = 0x80;
const A_MODE: u8 = 0x60;
const A_IS_INPUT: u8 = 0x10;
const UPPER_C_IS_INPUT: u8 = 0x08;
const B_MODE: u8 = 0x04;
const B_IS_INPUT: u8 = 0x02;
const LOWER_C_IS_INPUT: u8 = 0x01;

/// Where the board leaves port C's lines when the chip does not drive them.
const C_UNDRIVEN: u8 = 0x2F;
const MOTOR: u8 = 0x10;
const TAPE_OUT: u8 = 0x20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Port {
    A,
    B,
    C,
    Control,
}

/// What port C's top lines tell the AY to do with its bus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AyFunction {
    Idle,
    Read,
    Write(u8),
    Select(u8),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ppi {
    /// What was last written to ports A, B and C.
    pub latches: [u8; 3],
    pub control: u8,
}

impl Ppi {
    pub const AT_RESET: Self = Self {
        latches: [0; 3],
        control: SETS_MODE | A_IS_INPUT | UPPER_C_IS_INPUT | B_IS_INPUT | LOWER_C_IS_INPUT,
    };

    /// A snapshot that sets no mode gets the firmware's.
    pub fn resume(latches: [u8; 3], control: u8) -> Self {
        Self {
            latches,
            control: if control & SETS_MODE == 0 { SETS_MODE | B_IS_INPUT } else { control },
        }
    }

    #[inline]
    fn lines_if(&self, control_bits: u8, lines: u8) -> u8 {
        if self.control & control_bits != 0 { lines } else { 0 }
    }

    #[inline]
    pub fn write(&mut self, port: Port, value: u8) {
        match port {
            Port::A | Port::B => self.latches[port as usize] = value,
            Port::C => {
                let kept = self.lines_if(A_MODE, 0xF8) | self.lines_if(B_MODE, 0x07);
                self.latches[2] = self.latches[2] & kept | value & !kept;
            }
            Port::Control if value & SETS_MODE != 0 => {
                *self = Self { latches: [0; 3], control: value }
            }
            Port::Control => {
                let bit = value >> 1 & 7;
                self.latches[2] = self.latches[2] & !(1 << bit) | (value & 1) << bit;
            }
        }
    }

    /// What the chip itself answers. For a port that is an input, that is up to its pins.
    #[inline]
    pub fn driven(&self, port: Port) -> Option<u8> {
        match port {
            Port::A => (self.control & A_IS_INPUT == 0).then_some(self.latches[0]),
            Port::B => (self.control & B_IS_INPUT == 0).then_some(self.latches[1]),
            Port::C => Some(self.port_c()),
            Port::Control => Some(0xFF),
        }
    }

    #[inline]
    fn port_c(&self) -> u8 {
        let inputs = self.lines_if(UPPER_C_IS_INPUT, 0xF0) | self.lines_if(LOWER_C_IS_INPUT, 0x0F);
        self.latches[2] & !inputs | C_UNDRIVEN & inputs
    }

    #[inline]
    pub fn outputs(&self) -> Outputs {
        Outputs { a: self.driven(Port::A).unwrap_or(0xFF), c: self.port_c() }
    }
}

/// The lines that the chip drives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Outputs {
    a: u8,
    c: u8,
}

impl Outputs {
    #[inline]
    pub fn ay_function(self) -> AyFunction {
        match self.c >> 6 {
            0 => AyFunction::Idle,
            1 => AyFunction::Read,
            2 => AyFunction::Write(self.a),
            _ => AyFunction::Select(self.a),
        }
    }

    #[inline]
    pub fn tape_level(self) -> bool {
        self.c & TAPE_OUT != 0
    }

    #[inline]
    pub fn motor_is_on(self) -> bool {
        self.c & MOTOR != 0
    }

    pub fn keyboard_row(self) -> u8 {
        self.c & 0x0F
    }
}
