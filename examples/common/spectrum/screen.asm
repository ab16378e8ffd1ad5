; The Spectrum's screen: addresses, colours and lettering.

BITMAP     equ $4000
ATTRIBUTES equ $5800

BLACK   equ 0
BLUE    equ 1
RED     equ 2
MAGENTA equ 3
GREEN   equ 4
CYAN    equ 5
YELLOW  equ 6
WHITE   equ 7
INK     equ %00000111
PAPER   equ 8                   ; multiplies a colour
BRIGHT  equ %01000000

; Colours go first, so that the picture vanishes at once.
clear_screen:
        halt
        ld hl,ATTRIBUTES
        ld bc,32 * 24
        xor a
        call fill
        ld hl,BITMAP
        ld bc,32 * 192
        jp fill

; DE = the address of the top line of cell DE. Keeps BC and HL.
cell_address:
        ld a,d
        rrca
        rrca
        rrca
        and %11100000
        or e
        ld e,a
        ld a,d
        and %00011000
        or high BITMAP
        ld d,a
        ret

; DE = the address of a cell's attribute, given DE eight INC Ds past its top line. Keeps BC and HL.
attribute_below:
        ld a,d
        rrca
        rrca
        rrca
        add a,(high ATTRIBUTES) - (high BITMAP) / 8 - 1
        ld d,a
        ret

; HL = the address of the byte that holds pixel E of line D. Keeps BC and DE.
pixel_address:
        ld a,d
        rra
        rra
        rra
        and %00011000
        xor d
        and %00011000
        xor d
        and %00011111
        or high BITMAP
        ld h,a
        ld a,d
        rla
        rla
        and %11100000
        ld l,a
        ld a,e
        rra
        rra
        rra
        and %00011111
        or l
        ld l,a
        ret

; A = the bits of a byte from pixel A to its right edge. Keeps BC, DE and HL.
pixels_from:
        push hl
        and 7
        ld hl,_masks
        call add_hl_a
        ld a,(hl)
        pop hl
        ret
_masks: db $FF, $7F, $3F, $1F, $0F, $07, $03, $01

; Moves screen address HL down a line. Keeps BC and DE.
line_down:
        inc h
        ld a,h
        and 7
        ret nz
        ld a,l
        add a,32
        ld l,a
        ret c
        ld a,h
        sub 8
        ld h,a
        ret

; Draws the eight bytes at HL in cell DE with attribute C. Leaves HL after them, and keeps C and DE.
put_glyph:
        push de
        call cell_address
        ld b,8
_line:  ld a,(hl)
        ld (de),a
        inc hl
        inc d
        djnz _line
        call attribute_below
        ld a,c
        ld (de),a
        pop de
        ret

        buffer large_glyph, 4 * 8

; Prints the string at HL twice as wide and tall, from cell DE, in colour C above and B below.
print_large:
        ld a,(hl)
        or a
        ret z
        inc hl
        push hl
        call find_glyph
        call _half
        inc d
        call _half
        dec d
        inc e
        inc e
        pop hl
        jr print_large

; Draws four lines of the glyph at HL across two cells, and swaps the colours.
_half:  push bc
        ld ix,large_glyph
        ld b,4
_line:  ld c,(hl)
        inc hl
        call _widen
        ld (ix+0),a
        ld (ix+1),a
        call _widen
        ld (ix+8),a
        ld (ix+9),a
        inc ix
        inc ix
        djnz _line
        pop bc
        push bc
        push hl
        ld hl,large_glyph
        call put_glyph
        inc e
        call put_glyph
        dec e
        pop hl
        pop bc
        ld a,b
        ld b,c
        ld c,a
        ret

; Shifts four pixels out of C, and doubles each into A.
_widen: ld a,1
_pixel: rlc c
        rla
        rrc c
        sla c
        rla
        jr nc,_pixel
        ret
