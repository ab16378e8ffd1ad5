; The collision layer: what each cell of the floor does to feet that are in it.

FLOOR_ROW  equ 14
FLOOR_SIZE equ 32 * (24 - FLOOR_ROW)

DEADLY_BIT equ 1

OPEN    equ 0
WALL    equ 1
DEADLY  equ 1 << DEADLY_BIT
ONWARD  equ 4                   ; to the next room
BACK    equ 8

; A sprite's feet, from its corner.
FEET_LEFT  equ 4
FEET_WIDTH equ 7
FEET_Y     equ 15

        buffer floor, FLOOR_SIZE

; Unpacks pairs of a length and a kind from HL, up to a length of 0, and leaves HL after that.
unpack_floor:
        ld de,floor
_run:   ld a,(hl)
        inc hl
        or a
        ret z
        ld b,a
        ld a,(hl)
        inc hl
_cell:  ld (de),a
        inc de
        djnz _cell
        jr _run

; A = every kind under a sprite whose corner is at pixel E of line D. Keeps DE.
floor_under:
        ld a,e
        add a,FEET_LEFT
        call _foot
        ld c,a
        ld a,e
        add a,FEET_LEFT + FEET_WIDTH
        call _foot
        or c
        ret
_foot:  rra
        rra
        rra
        and 31
        ld b,a
        ld a,d
        sub 8 * FLOOR_ROW - FEET_Y
        and %11111000
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        ld a,b
        call add_hl_a
        push de
        ld de,floor
        add hl,de
        pop de
        ld a,(hl)
        ret

; Moves sprite IX by E pixels and D lines, unless the floor there is of a kind in A. NZ if it is.
try_step:
        push af
        ld a,(ix+X)
        add a,e
        ld e,a
        ld a,(ix+Y)
        add a,d
        ld d,a
        call floor_under
        pop bc
        and b
        ret nz
        ld (ix+X),e
        ld (ix+Y),d
        ret
