//! The directives of pasmo, rasm, sjasmplus, z80asm and sdas that bear on where code goes.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Directive {
    Bytes,
    Words,
    Space,
    /// It makes some bytes, or moves to somewhere else, but how many or where is not plain.
    Unsized,
    Org,
    Constant,
    Variable,
    Include,
    Macro,
    Repeat,
    /// A repeat whose passes are not worked out.
    Loop,
    EndBlock,
    If,
    Else,
    EndIf,
    Struct,
    EndStruct,
    Module,
    EndModule,
    Local,
    EndProcedure,
    Breakpoint,
    /// It makes no code.
    Other,
}

impl Directive {
    /// `word` is in lower case, and may start with a dot.
    pub fn named(word: &str) -> Option<Self> {
        Some(match word.strip_prefix('.').unwrap_or(word) {
            "db" | "defb" | "dm" | "defm" | "byte" | "ascii" | "str" | "dc" => Self::Bytes,
            "dw" | "defw" | "word" => Self::Words,
            "ds" | "defs" | "block" | "blkb" | "rmem" => Self::Space,
            "incbin" | "binary" | "align" | "bank" | "bankset" | "area" | "section" | "page"
            | "mmu" | "slot" | "disp" | "ent" | "phase" | "dephase" | "dz" | "asciz" | "dd"
            | "defd" | "defi" => Self::Unsized,
            "org" => Self::Org,
            "equ" => Self::Constant,
            "defl" | "=" => Self::Variable,
            "include" | "read" => Self::Include,
            "macro" => Self::Macro,
            "rept" | "repeat" | "dup" => Self::Repeat,
            "irp" | "while" | "switch" => Self::Loop,
            "endm" | "mend" | "endr" | "rend" | "edup" | "wend" | "endw" | "endswitch"
            | "until" | "endmacro" | "endrepeat" => Self::EndBlock,
            "if" | "ifn" | "ifnot" | "ifdef" | "ifndef" | "ifused" | "ifnused" => Self::If,
            "else" | "elseif" | "elif" => Self::Else,
            "endif" => Self::EndIf,
            "struct" => Self::Struct,
            "ends" | "endstruct" => Self::EndStruct,
            "module" => Self::Module,
            "endmodule" => Self::EndModule,
            "local" => Self::Local,
            "endp" => Self::EndProcedure,
            "breakpoint" => Self::Breakpoint,
            "proc" | "public" | "extern" | "global" | "globl" | "xdef" | "xref" | "defc"
            | "end" | "run" | "assert" | "print" | "display" | "error" | "warning" | "save"
            | "buildsna" | "limit" | "protect" | "list" | "nolist" | "ticker" | "charset"
            | "noexport" | "let" | "device" | "optsdcc" => Self::Other,
            _ => return None,
        })
    }

    /// Whether a directive's name with a colon after it is more likely a label. rasm's `rend:` is not.
    pub fn may_be_label(word: &str) -> bool {
        !matches!(
            Self::named(word),
            Some(Self::EndBlock | Self::Else | Self::EndIf | Self::EndStruct | Self::Breakpoint)
        )
    }
}
