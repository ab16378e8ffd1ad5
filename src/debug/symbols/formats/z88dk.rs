//! z88dk's .map, as z80asm writes it today and as it did before it had sections.

use super::{Symbol, constant, linked};

/// With `-debug`, the compilers pass their records through the assembler as symbols.
pub const C_LINE: &str = "__C_LINE_";
pub const ASSEMBLY_LINE: &str = "__ASM_LINE_";
const CDB_RECORD: &str = "__CDBINFO__";

/// How the sections of a bank are named, before its number.
const BANKED_SECTIONS: [&str; 6] = ["BANK_", "CODE_", "RODATA_", "DATA_", "BSS_", "HEAP_"];

/// `_main = $8000 ; addr, public, , main_c, code_compiler, main.c:3`, or `_MAIN = 8000, G: GAME`.
pub struct Entry<'a> {
    pub name: &'a str,
    value: i64,
    is_constant: bool,
    section: &'a str,
    /// `main.c:3`, or with `-debug`, `main.c::function::level::block:3`.
    pub origin: &'a str,
}

impl<'a> Entry<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (name, rest) = line.split_once('=')?;
        let (name, rest) = (name.trim_end(), rest.trim_start());
        let (digits, comment) = match rest.strip_prefix('$') {
            Some(rest) => rest.split_once(';').unwrap_or((rest, "")),
            None => (rest.split_once(", G:").or(rest.split_once(", L:"))?.0, ""),
        };
        let value = i64::from_str_radix(digits.trim_end(), 16).ok()?;
        let mut fields = comment.splitn(6, ',').map(str::trim);
        let [kind, _scope, _, _module, section, origin] =
            std::array::from_fn(|_| fields.next().unwrap_or_default());
        let is_one_word = !name.is_empty() && !name.contains([' ', '\t', ';']);
        is_one_word.then_some(Self { name, value, is_constant: kind == "const", section, origin })
    }

    /// None for the records of `-debug`, which are no names of the program's.
    pub fn symbol(&self) -> Option<Symbol> {
        if [C_LINE, ASSEMBLY_LINE, CDB_RECORD].iter().any(|start| self.name.starts_with(start)) {
            return None;
        }
        Some(if self.is_constant { constant(self.name, self.value) } else { self.label() })
    }

    pub fn label(&self) -> Symbol {
        let label = linked(self.name, self.value);
        let bank = label.bank.or_else(|| self.section_bank()).filter(|_| label.is_label);
        Symbol { bank, ..label }
    }

    /// Of `BANK_01`, `BANK_6_MUSIC` or `RODATA_3`.
    fn section_bank(&self) -> Option<u8> {
        let rest = BANKED_SECTIONS.iter().find_map(|start| self.section.strip_prefix(start))?;
        let number = rest.split('_').next()?;
        number.parse().ok().or_else(|| {
            let is_hex =
                number.len() == 2 && number.starts_with(|first: char| first.is_ascii_digit());
            u8::from_str_radix(number, 16).ok().filter(|_| is_hex)
        })
    }
}

pub fn has_debug_records(text: &str) -> bool {
    text.contains(C_LINE) || text.contains(ASSEMBLY_LINE)
}

/// A .cdb record from its symbol's name, where `_24` stands for `$`.
pub fn cdb_record(name: &str) -> Option<String> {
    let mut parts = name.strip_prefix(CDB_RECORD)?.split('_');
    let mut record = parts.next()?.to_owned();
    for part in parts {
        let (code, rest) = part.split_at_checked(2)?;
        record.push(u8::from_str_radix(code, 16).ok()?.into());
        record += rest;
    }
    Some(record)
}
