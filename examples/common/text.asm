; Text and numbers, over the machine's put_glyph.

        buffer font, 96 * 8     ; from the space onwards, as a script's `font` command expects

unpack_font:
        ld hl,font_art
        ld de,font
        ld iy,plain_line
        jp unpack_sheets

; Prints the `text` entries at HL, up to END_OF_LIST.
print_texts:
        ld a,(hl)
        cp END_OF_LIST
        ret z
        call print_text
        jr print_texts

; Prints the `text` entry at HL, and leaves HL after it.
print_text:
        ld d,(hl)
        inc hl
        ld e,(hl)
        inc hl
        ld c,(hl)
        inc hl
; Prints the string at HL from cell DE in colour C. Leaves HL after its 0, and DE after its end.
print_string:
        ld a,(hl)
        inc hl
        or a
        ret z
        call print_character
        inc e
        jr print_string

; Prints the string at HL in the middle of row D, in colour C, and blanks the rest of the row.
print_centred:
        push hl
        ld b,32 + 1
_count: dec b
        ld a,(hl)
        inc hl
        or a
        jr nz,_count
        pop hl
        srl b
        ld e,0
        call blank_to_column
        call print_string
        ld b,32
; Prints spaces from cell DE up to column B.
blank_to_column:
        ld a,e
        cp b
        ret nc
        ld a,' '
        call print_character
        inc e
        jr blank_to_column

; Prints the last B digits of HL in colour C, ending at cell DE.
print_number:
        call divide_by_ten
        add a,'0'
        call print_character
        dec e
        djnz print_number
        ret

; Prints character A at cell DE in colour C. Keeps BC, DE and HL.
print_character:
        push hl
        push de
        push bc
        call find_glyph
        call put_glyph
        pop bc
        pop de
        pop hl
        ret

; HL = the eight bytes of character A. Keeps BC and DE.
find_glyph:
        push de
        sub ' '
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,hl
        ld de,(current_font)
        add hl,de
        pop de
        ret
current_font:
        dw font

; Asks for SPACE on row D, in colour C, and waits for it. The words are in the ROM's font, so that
; a script can wait for them knowing nothing of the game.
wait_for_start:
        ld hl,rom_font
        ld (current_font),hl
        ld hl,_prompt
        call print_centred
        ld hl,font
        ld (current_font),hl
_wait:  call wait_tick
        call read_controls
        ld a,(new_controls)
        bit FIRE,a
        jr z,_wait
        ret
_prompt:
        db "PRESS SPACE", 0

        include "font.asm"
