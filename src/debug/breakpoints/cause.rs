//! What set a trigger off.

use crate::common::{Place, PortAccess, Read, Write};
use crate::debug::symbols::Names;

#[derive(Clone, Debug)]
pub enum Cause {
    /// The instruction at `from` led to `to`.
    Arrived {
        from: Place,
        to: Place,
    },
    Read(Read),
    Wrote(Write),
    PortRead(PortAccess),
    PortWritten(PortAccess),
    /// The instruction there was `ED FF`.
    Brk(Place),
    /// The instruction there changed the value of a free condition.
    Changed(Place),
    Interrupt,
    Beam,
    Flickered {
        frame: u64,
    },
    /// A condition could not be worked out.
    Fault(String),
}

impl Cause {
    /// The instruction that did it.
    pub fn culprit(&self) -> Option<Place> {
        match *self {
            Self::Arrived { from: pc, .. }
            | Self::Read(Read { pc, .. })
            | Self::Wrote(Write { pc, .. })
            | Self::PortRead(PortAccess { pc, .. })
            | Self::PortWritten(PortAccess { pc, .. })
            | Self::Brk(pc)
            | Self::Changed(pc) => Some(pc),
            _ => None,
        }
    }

    pub fn describe(&self, names: &Names) -> String {
        let what = match self {
            Self::Arrived { to, .. } => format!("went to {}", names.long(*to)),
            Self::Read(Read { place, value, .. }) => {
                format!("read ${value:02X} from {}", names.long(*place))
            }
            Self::Wrote(Write { place, old, new, is_push, .. }) => {
                let verb = if *is_push { "pushed" } else { "wrote" };
                format!("{verb} ${new:02X} over ${old:02X} at {}", names.long(*place))
            }
            Self::PortRead(PortAccess { port, value, .. }) => {
                format!("read ${value:02X} from port ${port:04X}")
            }
            Self::PortWritten(PortAccess { port, value, .. }) => {
                format!("wrote ${value:02X} to port ${port:04X}")
            }
            Self::Brk(_) => "is a `brk`".into(),
            Self::Changed(_) => "brought that about".into(),
            Self::Interrupt => "an interrupt came".into(),
            Self::Beam => "the beam got there".into(),
            Self::Flickered { frame } => format!("frame {frame} flickered"),
            Self::Fault(fault) => fault.clone(),
        };
        self.culprit().map_or_else(|| what.clone(), |pc| format!("{} {what}", names.long(pc)))
    }
}
