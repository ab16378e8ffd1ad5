//! The chips as the debugger lists them.

use super::Cpc;
use super::gate_array::BORDER;
use super::memory::PAGE_BYTES;
use super::palette::firmware_number;
use super::ppi::Port;
use crate::hardware::{Chip, on_or_off};

fn count_or_off(count: Option<u8>) -> String {
    count.map_or_else(|| on_or_off(false), |count| count.to_string())
}

fn hex(byte: u8) -> String {
    format!("${byte:02X}")
}

impl Cpc {
    pub(super) fn list_chips(&self) -> Vec<Chip> {
        let mut chips = vec![self.gate_array_view(), self.crtc_view(), self.memory_view()];
        chips.extend([self.ppi_view(), Chip::from(&self.board.ay)]);
        if let Some(fdc) = &self.board.fdc {
            let fields = [
                ("disc", if fdc.disc().is_some() { "in" } else { "out" }.into()),
                ("motor", on_or_off(fdc.motor_is_on())),
                ("cylinder", fdc.cylinder().to_string()),
            ];
            chips.push(Chip::new("Disc drive", fields, Vec::new()));
        }
        chips
    }

    fn gate_array_view(&self) -> Chip {
        let gate_array = &self.board.video.gate_array;
        let (look, pen) = (&gate_array.look, gate_array.selected_pen);
        let border = look.pens[usize::from(BORDER)];
        let fields = [
            ("mode", look.mode.to_string()),
            ("next mode", gate_array.next_mode.to_string()),
            ("pen", if pen == BORDER { "border".into() } else { pen.to_string() }),
            ("border", firmware_number(border.into()).to_string()),
            ("line counter", gate_array.line_counter.to_string()),
            ("INT", on_or_off(gate_array.interrupt.is_some())),
        ];
        Chip::new("Gate array", fields, look.pens.into())
    }

    fn crtc_view(&self) -> Chip {
        let crtc = &self.board.video.crtc;
        let (counters, values) = (crtc.counters, crtc.registers.values());
        let list = |values: &[u8]| values.iter().map(u8::to_string).collect::<Vec<_>>().join(" ");
        let fields = [
            ("type", (crtc.kind as u8).to_string()),
            ("R0-R3", format!("{} {}", list(&values[..3]), hex(values[3]))),
            ("R4-R7", list(&values[4..8])),
            ("R8-R9", list(&values[8..10])),
            ("R12-R13", format!("${:04X}", crtc.registers.start_address())),
            ("selected", crtc.selected.to_string()),
            ("C0 C9 C4", list(&[counters.column, counters.scanline, counters.row])),
            ("address", format!("${:04X}", crtc.offset())),
            ("HSYNC", count_or_off(counters.hsync)),
            ("VSYNC", on_or_off(crtc.vsync())),
            ("adjustment", count_or_off(counters.adjustment)),
        ];
        Chip::new("CRTC", fields, Vec::new())
    }

    fn memory_view(&self) -> Chip {
        let (memory, paging) = (&self.board.memory, self.board.memory.paging());
        let bank = |address: u16| (memory.write_offset(address) / PAGE_BYTES).to_string();
        let banks: Vec<_> = (0..=u16::MAX).step_by(PAGE_BYTES).map(bank).collect();
        let fields = [
            ("lower ROM", on_or_off(paging.roms.lower)),
            ("upper ROM", format!("{} ({})", on_or_off(paging.roms.upper), paging.upper_rom)),
            ("banks", banks.join(" ")),
        ];
        Chip::new("Memory", fields, Vec::new())
    }

    fn ppi_view(&self) -> Chip {
        let ppi = &self.board.ppi;
        let fields = [
            ("A", ppi.driven(Port::A).map_or_else(|| "input".into(), hex)),
            ("B", hex(ppi.driven(Port::B).unwrap_or(self.board.port_b_pins()))),
            ("C", hex(ppi.latches[2])),
            ("control", hex(ppi.control)),
            ("keyboard row", ppi.outputs().keyboard_row().to_string()),
            ("tape motor", on_or_off(ppi.outputs().motor_is_on())),
        ];
        Chip::new("PPI", fields, Vec::new())
    }
}
