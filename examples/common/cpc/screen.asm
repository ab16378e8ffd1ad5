; The CPC's screen, cut down to the Spectrum's 32 x 24 cells. A cell is two bytes wide in any mode.

SCREEN      equ $C000
NEXT_LINE   equ $08             ; added to an address's high byte
CRTC_SELECT equ $BC
BORDER_PEN  equ 16

; The gate array's codes for its colours.
BLACK          equ $54
BLUE           equ $44
BRIGHT_BLUE    equ $55
SKY_BLUE       equ $57
RED            equ $5C
BRIGHT_RED     equ $4C
MAGENTA        equ $58
BRIGHT_MAGENTA equ $4D
PASTEL_MAGENTA equ $4F
GREEN          equ $56
BRIGHT_GREEN   equ $52
CYAN           equ $46
BRIGHT_CYAN    equ $53
PASTEL_CYAN    equ $5B
OLIVE          equ $5E
ORANGE         equ $4E
PINK           equ $47
BRIGHT_YELLOW  equ $4A
GREY           equ $40
WHITE          equ $4B

; Four mode 1 pixels in each pen: the colours for put_glyph.
PEN_1   equ %11110000
PEN_2   equ %00001111
PEN_3   equ %11111111

shape_screen:
        ld hl,_registers
        ld e,6
_next:  ld b,CRTC_SELECT
        ld a,(hl)
        out (c),a
        inc hl
        inc b
        ld a,(hl)
        out (c),a
        inc hl
        dec e
        jr nz,_next
        ld hl,_border
        ld a,BORDER_PEN
        inc e
        jr set_pens
_registers:
        db 1, 32,  2, 42        ; 32 cells across, centred
        db 6, 24,  7, 29        ; 24 rows, placed so that an interrupt falls in row 16
        db 12, $30,  13, 0      ; at SCREEN
_border:
        db BLACK

; Gives E pens, from pen A on, the colours at HL.
set_pens:
        ld b,GATE_ARRAY
        out (c),a
        ld c,(hl)
        out (c),c
        inc hl
        inc a
        dec e
        jr nz,set_pens
        ret

clear_screen:
        ld hl,SCREEN
        ld bc,$4000
        xor a
        jp fill

; DE = the address of the top line of cell DE. Keeps BC and HL.
cell_address:
        xor a
        srl d
        rra
        srl d
        rra
        add a,e
        add a,e
        ld e,a
        ld a,d
        or high SCREEN
        ld d,a
        ret

; Draws the eight bytes at HL in cell DE, in mode 1 and colour C. Keeps C and DE.
put_glyph:
        push de
        call cell_address
_line:  ld a,(hl)
        rrca
        rrca
        rrca
        rrca
        ld b,a                  ; both halves of a mode 1 byte take the same four pixels
        xor (hl)
        and %00001111
        xor (hl)
        and c
        ld (de),a
        inc e
        ld a,b
        xor (hl)
        and %00001111
        xor b
        and c
        ld (de),a
        dec e
        inc hl
        ld a,d
        add a,NEXT_LINE
        ld d,a
        jr nc,_line
        pop de
        ret
