; Deep Keys for the Amstrad CPC 464: the back end, and the file to assemble.
;
; Mode 0's pixels are twice as wide as the Spectrum's, so a tile is 4 x 8 of them and a sprite
; 8 x 16, and both come out the same shape. Pen 0 is transparent in a sprite.

        include "base.asm"
        include "cpc/machine.asm"

TILE_SIZE  equ 16
CLEAR_PAIR equ 0

; An image has a byte for each pixel, as a left pixel, and clear ones before each line. Shifting
; it is just a matter of where to start reading.
IMAGE_MARGIN equ 4
IMAGE_SIZE   equ 16 * (IMAGE_MARGIN + 8)
LEFT_PIXEL   equ %10101010
RIGHT_PIXEL  equ %01010101

TEXT_WHITE  equ PEN_1
TEXT_YELLOW equ PEN_2
TEXT_CYAN   equ PEN_3

; Sprites bring their own colours here.
MINER_COLOUR  equ 0
CART_COLOUR   equ 0
BAT_COLOUR    equ 0
SPIDER_COLOUR equ 0
GHOST_COLOUR  equ 0

        include "game.asm"

; Each pen's letter in the art, and its colour. The last four belong to the theme.
pen_letters:
        db ".WYCROGMBPEn#+=-"
palette:
        db BLACK, WHITE, BRIGHT_YELLOW, BRIGHT_CYAN, BRIGHT_RED, ORANGE, BRIGHT_GREEN
        db BRIGHT_MAGENTA, SKY_BLUE, PINK, GREY, BLUE
THEME_PEN equ $ - palette

; The wall's light and dark, and the floor's.
themes: db ORANGE, RED, BRIGHT_GREEN, GREEN
        db SKY_BLUE, BRIGHT_BLUE, PASTEL_CYAN, CYAN
        db PASTEL_MAGENTA, MAGENTA, BRIGHT_RED, RED

; Each pen as a left pixel.
pen_bits:
        db $00, $80, $08, $88, $20, $A0, $28, $A8, $02, $82, $0A, $8A, $22, $A2, $2A, $AA

; For each byte of a sprite, the bits that let the background through. It fills a page.
masks   equ $0100
        buffer cell, TILE_SIZE

set_theme:
        ld hl,themes
        add a,a
        add a,a
        call add_hl_a
        ld a,THEME_PEN
        ld e,4
        jp set_pens

unpack_art:
        ld hl,palette
        xor a
        ld e,THEME_PEN
        call set_pens
        call make_masks
        ld iy,sprite_line
        call unpack_sprites
        ld iy,tile_line
        jp unpack_tiles

make_masks:
        ld hl,masks
_byte:  ld c,0
        ld b,LEFT_PIXEL
        call _pixel
        ld b,RIGHT_PIXEL
        call _pixel
        ld (hl),c
        inc l
        jr nz,_byte
        ret
_pixel: ld a,l
        and b
        ret nz
        ld a,c
        or b
        ld c,a
        ret

; The line converters for unpack_sheets.
sprite_line:
        ld a,IMAGE_MARGIN
        ex de,hl
        call add_hl_a
        ex de,hl
_pixel: call next_pixel
        ld (de),a
        inc de
        djnz _pixel
        ret

tile_line:
        call next_pixel
        ld c,a
        call next_pixel
        rrca
        or c
        ld (de),a
        inc de
        dec b
        djnz tile_line
        ret

; A = the letter at HL as a left pixel. HL moves on. Keeps BC and DE.
next_pixel:
        ld a,(hl)
        inc hl
        push hl
        push bc
        ld hl,pen_letters
        ld bc,16
        cpir
        ld bc,pen_bits - (pen_letters + 1)
        add hl,bc
        ld a,(hl)
        pop bc
        pop hl
        ret

shift_sprite:
        rra
        cpl
        and 3
        inc a                   ; IMAGE_MARGIN less the shift
        call add_hl_a
shift_line:
        rept STAMP_LINE
        ld c,(hl)
        inc hl
        ld a,(hl)
        inc hl
        rrca
        or c
        ld (de),a
        inc de
        endm
        djnz shift_line
        ret

begin_cell:
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        add hl,hl
        add hl,hl
        ld de,tiles
        add hl,de
        ld de,cell
        rept TILE_SIZE
        ldi
        endm
        ret

overlay_byte macro
        ld c,(hl)
        ld a,(bc)
        ex de,hl
        and (hl)
        or c
        ld (hl),a
        inc hl
        ex de,hl
        inc hl
        endm

overlay_cell:
        ld de,cell
        ld b,high masks
        rept 8
        overlay_byte
        overlay_byte
        inc hl
        inc hl
        inc hl
        inc hl
        endm
        ret

show_cell:
        call cell_address
        ld hl,cell
_line:  ldi
        ld a,(hl)
        ld (de),a
        inc hl
        dec e
        ld a,d
        add a,NEXT_LINE
        ld d,a
        jr nc,_line
        ret

; "Down the Shaft", in A minor.
tune:   dw A2,  A4, HOLD, C5, E5, D5, C5, B4, C5
        dw F2,  A4, HOLD, F4, A4, C5, HOLD, A4, HOLD
        dw G2,  B4, HOLD, D5, G5, F5, D5, B4, D5
        dw E2,  E5, HOLD, B4, GS4, E4, HOLD, HOLD, HOLD
        dw A2,  A4, C5, E5, A5, G5, E5, C5, E5
        dw D3,  F5, HOLD, D5, A4, D5, HOLD, F5, HOLD
        dw E2,  E5, D5, C5, B4, GS4, B4, E5, D5
        dw A2,  C5, HOLD, A4, HOLD, A4, HOLD, HOLD, HOLD
        dw C3,  G4, C5, E5, HOLD, E5, D5, C5, E5
        dw G2,  D5, HOLD, B4, G4, B4, HOLD, D5, HOLD
        dw F2,  C5, A4, F4, A4, C5, F5, E5, D5
        dw E2,  B4, HOLD, E5, HOLD, GS4, HOLD, B4, HOLD
        dw 0

        include "cpc_art.asm"

        check_memory
        end start
