; Deep Keys for the 48K Spectrum: the back end, and the file to assemble.

        include "base.asm"
        include "spectrum/machine.asm"
        include "spectrum/shift.asm"

TILE_SIZE  equ 8
IMAGE_SIZE equ 16 * SPRITE_LINE
CLEAR_PAIR equ $00FF            ; all mask, no ink

TEXT_WHITE  equ BRIGHT + WHITE
TEXT_YELLOW equ BRIGHT + YELLOW
TEXT_CYAN   equ CYAN

MINER_COLOUR  equ BRIGHT + WHITE
CART_COLOUR   equ BRIGHT + YELLOW
BAT_COLOUR    equ BRIGHT + MAGENTA
SPIDER_COLOUR equ BRIGHT + GREEN
GHOST_COLOUR  equ BRIGHT + CYAN

        include "game.asm"

tile_colours:
        db BLACK, 0, 0, BRIGHT + GREEN, BRIGHT + CYAN, BLUE, BLUE, BLUE
        ds 4, BLUE * PAPER + CYAN
        ds 4, BRIGHT + BLUE * PAPER + YELLOW
        ds 8, BRIGHT + CYAN
        db BRIGHT + YELLOW, BRIGHT + YELLOW, BRIGHT + WHITE, BRIGHT + YELLOW
        ds 8, YELLOW

; The floor's and the wall's colours.
themes: db BRIGHT + GREEN, RED * PAPER + YELLOW
        db BRIGHT + WHITE, BRIGHT + BLUE * PAPER + CYAN
        db BRIGHT + RED, MAGENTA * PAPER + WHITE

        buffer cell, 8
cell_colour: db 0

set_theme:
        ld hl,themes
        call word_at
        ld (tile_colours + FLOOR_TILE),hl
        ret

unpack_art:
        call make_rotations
        ld iy,masked_line
        call unpack_sprites
        ld iy,plain_line
        jp unpack_tiles

begin_cell:
        ld l,a
        ld h,0
        ld b,h
        ld c,l
        add hl,hl
        add hl,hl
        add hl,hl
        ld de,tiles
        add hl,de
        push hl
        ld hl,tile_colours
        add hl,bc
        ld a,(hl)
        ld (cell_colour),a
        pop hl
        ld de,cell
        rept TILE_SIZE
        ldi
        endm
        ret

overlay_cell:
        ld de,cell
        ld bc,STAMP_LINE - 1
        rept 8
        ld a,(de)
        and (hl)
        inc hl
        or (hl)
        ld (de),a
        inc de
        add hl,bc
        endm
        ; A cell has one ink. A sprite takes it from air and scenery, but from nothing brighter.
        ld hl,cell_colour
        ld a,(hl)
        cp BLUE + 1
        ret nc
        ld a,(ix+COLOUR)
        ld (hl),a
        ret

show_cell:
        ld hl,cell
        ld a,(cell_colour)
        ld c,a
        jp put_glyph

        include "spectrum_art.asm"

        check_memory
        end start
