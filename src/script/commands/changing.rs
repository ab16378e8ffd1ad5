//! Changing the machine, in no time.

use anyhow::{Context, Result, ensure};

use super::action::{Action, action};
use crate::common::{Place, Register};
use crate::debug::hint::did_you_mean;
use crate::debug::spelling::is_name_character;
use crate::machine::Event;
use crate::machine::text::Font;
use crate::script::{Args, Run};

pub(super) const MEMORY_BYTES: usize = 0x1_0000;

pub(super) fn ensure_fits(place: Place, length: usize) -> Result<()> {
    let address = place.address;
    ensure!(
        usize::from(address) + length <= MEMORY_BYTES,
        "{length} bytes at ${address:04X} run past the end of memory"
    );
    Ok(())
}

/// Writes where the CPU would, or into the place's own bank.
pub(super) fn store(run: &mut Run, place: Place, bytes: &[u8]) -> Result<()> {
    ensure_fits(place, bytes.len())?;
    if place.bank.ram().is_none() && run.machine().write_offset(place.address).is_none() {
        run.host.note(&format!("${:04X} is in ROM, which stays as it is", place.address));
    }
    run.machine_mut().apply(Event::Poke(place, bytes.into()))
}

/// `value` in a cell that holds up to `max`. A negative one is in two's complement.
fn fitted(value: i64, max: u32) -> Option<u32> {
    let least = if max < 0xFF { 0 } else { -(i64::from(max) + 1) / 2 };
    (least..=max.into()).contains(&value).then_some(value as u32 & if value < 0 { max } else { !0 })
}

/// The size that a `poke` names, with its bytes. `word(ptr)` and `word + 1` are addresses.
fn size(args: &mut Args) -> (&'static str, usize) {
    let rest = args
        .rest()
        .trim_start_matches(is_name_character)
        .trim_start()
        .trim_start_matches(['#', '&', '%', '\'']);
    let is_named =
        |(name, _): &(&str, _)| rest.starts_with(is_name_character) && args.keyword(name);
    [("byte", 1), ("word", 2), ("long", 4)].into_iter().find(is_named).unwrap_or(("byte", 1))
}

pub fn poke(args: &mut Args) -> Result<Action> {
    let (size, width) = size(args);
    let address = args.expression()?;
    args.require_mark(',')?;
    let mut values = vec![args.expression()?];
    while args.mark(',') {
        values.push(args.expression()?);
    }
    let bank = args.expression_after("in bank")?;
    action(move |run| {
        let mut bytes = Vec::new();
        for formula in &values {
            let value = run.value(formula)?;
            let value = fitted(value, u32::MAX >> 32 - 8 * width).with_context(|| {
                format!(
                    "{value} does not fit in a {size}\nhelp: `poke word` and `poke long` hold more"
                )
            })?;
            bytes.extend(&value.to_le_bytes()[..width]);
        }
        let mut place = run.place(&address)?;
        if let Some(bank) = &bank {
            let number = run.value(bank)?;
            let machine = run.machine();
            let bank =
                u8::try_from(number).ok().filter(|&bank| machine.bank_offset(bank).is_some());
            let lacking = || format!("the {} has no bank {number}", machine.model().title());
            place = Place::in_bank(bank.with_context(lacking)?, place.address);
        }
        store(run, place, &bytes)
    })
}

pub fn set(args: &mut Args) -> Result<Action> {
    let name = args.word("a register", "=")?.to_owned();
    let register = Register::from_name(&name).with_context(|| {
        let hint = did_you_mean(&name, Register::NAMES.map(|(known, _)| known));
        format!(
            "`{name}` is not a register\nhelp: {}",
            hint.as_deref().unwrap_or("change memory with `poke`")
        )
    })?;
    args.require_mark('=')?;
    let formula = args.expression()?;
    action(move |run| {
        let value = run.value(&formula)?;
        let value = fitted(value, register.max().into())
            .with_context(|| format!("{value} does not fit in `{name}`"))?;
        run.machine_mut().apply(Event::SetRegister(register, value as u16))
    })
}

pub fn reset(_: &mut Args) -> Result<Action> {
    action(|run| {
        run.session.has_program = false;
        run.machine_mut().apply(Event::Reset)
    })
}

pub fn nmi(_: &mut Args) -> Result<Action> {
    action(|run| run.machine_mut().apply(Event::Nmi))
}

pub fn font(args: &mut Args) -> Result<Action> {
    if args.rest().eq_ignore_ascii_case("none") && args.keyword("none") {
        return action(|run| {
            run.session.fonts = vec![(Place::default(), Font::in_memory(0, |_| 0))];
            Ok(())
        });
    }
    let address = args.expression()?;
    let glyphs =
        if args.mark(',') { args.expression()? } else { (Font::MOST_GLYPHS as u32).into() };
    action(move |run| {
        let (place, glyphs) =
            (run.place(&address)?, run.count(&glyphs, Font::MOST_GLYPHS as u64, "glyphs")?);
        let font = Font::in_memory(glyphs as usize, |distance| {
            run.machine().byte_at(place.after(distance))
        });
        run.session.fonts.retain(|(known, _)| *known != place);
        run.session.fonts.push((place, font));
        Ok(())
    })
}
