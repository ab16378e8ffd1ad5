        ; Repaints 64 cells with the next of three tiles: eight bytes, then the colour.
update: ld a,(phase)
        inc a
        cp 3
        jr c,keep
        xor a
keep:   ld (phase),a
        add a,a
        ld e,a
        ld d,0
        ld hl,tiles
        add hl,de
        ld d,(hl)
        inc hl
        ld e,(hl)
        ld l,64
tile:   ld h,64
        ld b,8
put:    ld (hl),d
        inc h
        djnz put
        ld h,88
        ld (hl),e
        inc l
        bit 7,l
        jr z,tile
        ret
phase:  db 0
tiles:  db %11110000,%00001110, %00111100,%00010101, %00001111,%00100111
