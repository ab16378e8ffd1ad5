; Moves a masked sprite to any pixel, through tables of rotated bytes.

SHIFTED_LINE equ 6              ; three pairs of mask and ink

        align_buffer 256
        buffer rotations, 8 * 256       ; page N holds each byte rotated right N times

; Call once, before shift_sprite.
make_rotations:
        ld hl,rotations
_byte:  ld h,high rotations
        ld a,l
        ld b,8
_page:  ld (hl),a
        rrca
        inc h
        djnz _page
        inc l
        jr nz,_byte
        ret

; Copies B lines of the sprite at HL to DE, moved right by the low three bits of A. Keeps IX.
shift_sprite:
        push ix
        push hl
        pop ix
        and 7
        ld h,a
        call pixels_from
        ld c,a                  ; the bits of a rotated byte that stay in its own column
        ld a,h
        add a,high rotations
        ld h,a
        ld a,b
shift_sprite_line:
        ex af,af'
        ld l,(ix+0)             ; the left mask and ink
        ld b,(hl)
        ld a,c
        cpl
        or b
        ld (de),a
        inc de
        ld l,(ix+1)
        ld a,(hl)
        and c
        ld (de),a
        inc de
        ld l,(ix+2)             ; the middle: B's spill, then this byte
        ld a,(hl)
        xor b
        and c
        xor b
        ld (de),a
        inc de
        ld l,(ix+1)
        ld b,(hl)
        ld l,(ix+3)
        ld a,(hl)
        xor b
        and c
        xor b
        ld (de),a
        inc de
        ld b,(hl)               ; the right
        ld l,(ix+2)
        ld a,(hl)
        or c
        ld (de),a
        inc de
        ld a,c
        cpl
        and b
        ld (de),a
        inc de
        rept SPRITE_LINE
        inc ix
        endm
        ex af,af'
        dec a
        jp nz,shift_sprite_line
        pop ix
        ret
