//! The machine to and from a snapshot's plain data.

use anyhow::{Result, bail, ensure};

use super::Cpc;
use super::gate_array::{BORDER, Command, GateArray, LINES_PER_INTERRUPT, Look, RESYNC_HSYNCS};
use super::memory::Paging;
use super::ppi::Ppi;
use super::video::{TICKS_PER_MICROSECOND, Video};
use crate::chips::crtc::{Counters, Crtc, Registers};
use crate::media::{CpcCounters, CpcSnapshot, CrtcCounters, Snapshot};

impl Cpc {
    pub(super) fn restore_snapshot(&mut self, snapshot: &Snapshot) -> Result<()> {
        let title = self.config.model.title();
        let Snapshot::Cpc(snapshot) = snapshot else {
            bail!("this is a Spectrum's snapshot, which the {title} cannot run");
        };
        let board = &mut self.board;
        let ram = board.memory.ram_mut();
        let (fitting, rest) = snapshot.ram.split_at(snapshot.ram.len().min(ram.len()));
        ensure!(
            rest.iter().all(|&byte| byte == 0),
            "the snapshot uses more memory than the {title} has\nhelp: use `--machine cpc6128`"
        );
        ram[..fitting.len()].copy_from_slice(fitting);
        let (mode, roms) = Command::split_setting(snapshot.mode_and_roms);
        let (upper_rom, banking) = (snapshot.upper_rom, snapshot.ram_config);
        board.memory.set_paging(Paging { roms, upper_rom, banking });

        board.schedule.forget_fetch_times();
        let counters = snapshot.counters.unwrap_or_default();
        let registers = Registers::new(std::array::from_fn(|index| snapshot.crtc_registers[index]));
        let mut crtc = Crtc::resume(self.config.crtc, registers, crtc_counters(counters.crtc));
        crtc.select(snapshot.crtc_selected);
        let gate_array = GateArray {
            look: Look { pens: snapshot.palette.map(|colour| colour & 0x1F), mode, blanked: false },
            selected_pen: snapshot.selected_pen.min(BORDER),
            next_mode: mode,
            line_counter: counters.interrupt_counter.min(LINES_PER_INTERRUPT - 1),
            vsync_hsyncs: match counters.vsync_delay {
                1..=RESYNC_HSYNCS => Some(RESYNC_HSYNCS - counters.vsync_delay),
                _ => crtc.counters.vsync.map(|lines| lines.max(RESYNC_HSYNCS)),
            },
            interrupt: counters.interrupt_pending.then_some(0),
        };
        let frame_start;
        (board.video, frame_start) = Video::resume(crtc, gate_array, board.memory.video_ram());
        board.frame_start = frame_start * TICKS_PER_MICROSECOND;
        self.now = board.clock_time(board.video.now() * TICKS_PER_MICROSECOND);
        let time = board.ticks(self.now);

        let latches = [snapshot.ppi_a, snapshot.ppi_b, snapshot.ppi_c];
        board.ppi = Ppi::resume(latches, snapshot.ppi_control);
        board.deck.set_motor(time, board.ppi.outputs().motor_is_on());
        board.ay.restore(&snapshot.ay);
        if let Some(fdc) = &mut board.fdc {
            fdc.restore(time, counters.disc_motor, counters.disc_tracks[0]);
        }
        self.cpu.registers = snapshot.registers.clone();
        Ok(())
    }

    pub(super) fn take_snapshot(&self) -> Snapshot {
        let (board, paging) = (&self.board, self.board.memory.paging());
        let (crtc, gate_array) = (&board.video.crtc, &board.video.gate_array);
        let registers = crtc.registers.values();
        let [ppi_a, ppi_b, ppi_c] = board.ppi.latches;
        let counters = CpcCounters {
            disc_motor: board.fdc.as_ref().is_some_and(|fdc| fdc.motor_is_on()),
            disc_tracks: [board.fdc.as_ref().map_or(0, |fdc| fdc.cylinder()), 0, 0, 0],
            printer: 0,
            crtc_type: Some(crtc.kind),
            crtc: snapshot_counters(crtc.counters),
            vsync_delay: gate_array
                .vsync_hsyncs
                .map_or(0, |count| RESYNC_HSYNCS.saturating_sub(count)),
            interrupt_counter: gate_array.line_counter,
            interrupt_pending: gate_array.interrupt.is_some(),
        };
        Snapshot::from(CpcSnapshot {
            model: self.config.model,
            registers: self.cpu.registers.clone(),
            ram: board.memory.ram().to_vec(),
            selected_pen: gate_array.selected_pen,
            palette: gate_array.look.pens,
            mode_and_roms: Command::join_setting(gate_array.next_mode, paging.roms),
            ram_config: paging.banking,
            crtc_selected: crtc.selected,
            crtc_registers: std::array::from_fn(|index| registers.get(index).copied().unwrap_or(0)),
            upper_rom: paging.upper_rom,
            ppi_a,
            ppi_b,
            ppi_c,
            ppi_control: board.ppi.control,
            ay: board.ay.registers(),
            counters: Some(counters),
            symbols: Default::default(),
        })
    }
}

fn crtc_counters(saved: CrtcCounters) -> Counters {
    Counters {
        column: saved.character,
        scanline: saved.raster,
        row: saved.row,
        adjustment: saved.in_adjust.then_some(saved.adjust),
        hsync: saved.in_hsync.then_some(saved.hsync_width),
        vsync: saved.in_vsync.then_some(saved.vsync_width & 0x0F),
    }
}

fn snapshot_counters(counters: Counters) -> CrtcCounters {
    CrtcCounters {
        character: counters.column,
        row: counters.row,
        raster: counters.scanline,
        adjust: counters.adjustment.unwrap_or(0),
        hsync_width: counters.hsync.unwrap_or(0),
        vsync_width: counters.vsync.filter(|&lines| lines <= 0x0F).unwrap_or(0),
        in_hsync: counters.hsync.is_some(),
        in_vsync: counters.vsync.is_some(),
        in_adjust: counters.adjustment.is_some(),
    }
}
