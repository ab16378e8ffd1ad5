; Turns art that is typed as text into bytes, once, when a program starts.
;
; A sheet is three bytes (images, width, height) and then its lines, with the images side by side
; and a space between them. A list of sheets ends with 0. In one-colour art `#` is ink, `-` is
; paper, and `.` lets the background through.

SHEET_IMAGES equ 0
SHEET_WIDTH  equ 1
SHEET_HEIGHT equ 2
SPRITE_LINE  equ 4              ; bytes in a line of a masked sprite: mask, ink, mask, ink

        buffer art_line, 32

; As unpack_sheets, with each image turned left to right.
unpack_mirrored:
        ld a,1
        jr unpack_either_way

; Unpacks the sheets at HL to DE, image after image, and leaves DE after them. IY is the routine
; that converts one line: it takes B characters at HL, advances DE, and keeps IX and IY.
unpack_sheets:
        xor a
unpack_either_way:
        ld (art_mirrored),a
_sheet: ld a,(hl)
        or a
        ret z
        push hl
        pop ix
        inc hl
        inc hl
        inc hl
        ld b,a
        ld c,a
        ld a,-1
_measure:
        add a,(ix+SHEET_WIDTH)
        inc a
        djnz _measure
        ld (art_stride),a
_image: push hl
        ld b,(ix+SHEET_HEIGHT)
_line:  push bc
        push hl
        call unpack_line
        pop hl
        ld a,(art_stride)
        call add_hl_a
        pop bc
        djnz _line
        dec c
        jr z,_last
        pop hl
        ld a,(ix+SHEET_WIDTH)
        inc a
        call add_hl_a
        jr _image
_last:  pop af                  ; HL is under the last image: go back to the left edge
        ld a,(art_stride)
        sub (ix+SHEET_WIDTH)
        ld c,a
        sbc hl,bc
        jr _sheet

unpack_line:
        ld b,(ix+SHEET_WIDTH)
        ld a,(art_mirrored)
        or a
        jr z,_convert
        push de
        ld de,art_line + 32
_reverse:
        dec de
        ld a,(hl)
        ld (de),a
        inc hl
        djnz _reverse
        ex de,hl
        pop de
        ld b,(ix+SHEET_WIDTH)
_convert:
        jp (iy)

art_stride:   db 0
art_mirrored: db 0

; A line converter: a byte of ink for each eight pixels.
plain_line:
        call ink_byte
        jr nz,plain_line
        ret

; A line converter: a byte of mask, then one of ink, for each eight pixels.
masked_line:
        push hl
        ld c,'.'
        call pack_pixels
        cpl
        ld (de),a
        inc de
        pop hl
        call ink_byte
        jr nz,masked_line
        ret

; Stores the ink of eight pixels and counts them off B. Z at the end of the line.
ink_byte:
        ld c,'-'
        call pack_pixels
        ld (de),a
        inc de
        ld a,b
        sub 8
        ld b,a
        ret

; A = a bit for each of eight characters at HL, set if it is below C. In ASCII, # < - < .
pack_pixels:
        push bc
        ld b,1                  ; this bit falls out after the eighth pixel
_pixel: ld a,(hl)
        inc hl
        cp c
        rl b
        jr nc,_pixel
        ld a,b
        pop bc
        ret
