//! The disassembler, against an assembler and against Zilog's and Sean Young's tables.

use beamstep::z80::disassemble::{Instruction, disassemble};

use crate::rig::{ORIGIN, assemble};

fn decode(address: u16, bytes: &[u8]) -> Instruction {
    disassemble(address, |at| {
        bytes.get(usize::from(at.wrapping_sub(address))).copied().unwrap_or(0)
    })
}

/// Every opcode, with operands that tell the bytes apart.
pub fn every_opcode() -> impl Iterator<Item = Vec<u8>> {
    let prefixes: [&[u8]; 7] =
        [&[], &[0xCB], &[0xED], &[0xDD], &[0xFD], &[0xDD, 0xCB, 0x05], &[0xFD, 0xCB, 0x7B]];
    let with = |prefix: &'static [u8]| {
        (0..=255).map(move |opcode| [prefix, &[opcode, 0x34, 0x12]].concat())
    };
    prefixes.into_iter().flat_map(with)
}

/// Second encodings of an instruction, and forms that pasmo has no words for.
fn is_beyond_pasmo(bytes: &[u8]) -> bool {
    match *bytes {
        [0xDD | 0xFD, 0xCB, _, opcode] => opcode & 7 != 6,
        [0xED, 0x63 | 0x6B | 0x70 | 0x71, ..] => true,
        [0xED, 0x44 | 0x45 | 0x4D | 0x46 | 0x56 | 0x5E] => false,
        [0xED, opcode @ 0x40..0x80] => (4..7).contains(&(opcode & 7)),
        _ => false,
    }
}

#[test]
fn pasmo_turns_every_listed_instruction_back_into_its_bytes() {
    let mut instructions: Vec<Instruction> = Vec::new();
    for bytes in every_opcode() {
        let instruction = decode(instructions.last().map_or(ORIGIN, Instruction::next), &bytes);
        instructions.extend((!is_beyond_pasmo(&instruction.bytes)).then_some(instruction));
    }
    let lines: Vec<_> = instructions.iter().map(Instruction::to_string).collect();
    let (code, _) = assemble(&lines.join("\n "));
    for instruction in &instructions {
        let assembled =
            &code[usize::from(instruction.address - ORIGIN)..][..instruction.bytes.len()];
        assert_eq!(assembled, instruction.bytes, "{instruction}");
    }
    let named = instructions.iter().filter(|instruction| instruction.mnemonic != "db");
    assert!(named.count() > 800);
}

#[test]
fn undocumented_instructions_have_their_usual_names() {
    let cases: [(&[u8], &str); 10] = [
        (&[0xDD, 0xCB, 0xFE, 0x00], "rlc (ix-2),b"),
        (&[0xFD, 0xCB, 0x01, 0xFF], "set 7,(iy+1),a"),
        (&[0xDD, 0xCB, 0x00, 0x41], "bit 0,(ix+0)"),
        (&[0xED, 0x70], "in f,(c)"),
        (&[0xED, 0x71], "out (c),0"),
        (&[0xED, 0x7C], "neg"),
        (&[0xED, 0x55], "retn"),
        (&[0xED, 0x76], "im 1"),
        (&[0xED, 0x6B, 0x00, 0x5C], "ld hl,($5C00)"),
        (&[0xED, 0x00], "db $ED,$00"),
    ];
    for (bytes, text) in cases {
        let instruction = decode(ORIGIN, bytes);
        assert_eq!((instruction.to_string().as_str(), &instruction.bytes[..]), (text, bytes));
    }
}

#[test]
fn a_prefix_that_changes_nothing_is_listed_by_itself() {
    for second in [0x00, 0x01, 0x41, 0x76, 0xC3, 0xDD, 0xEB, 0xED, 0xFD] {
        assert_eq!(decode(ORIGIN, &[0xDD, second, 0x21]).to_string(), "db $DD");
    }
}

#[test]
fn relative_jumps_wrap_round_memory() {
    assert_eq!(decode(0xFFFF, &[0x18, 0x05]).to_string(), "jr $0006");
    assert_eq!(decode(0x0000, &[0x10, 0x80]).to_string(), "djnz $FF82");
}
