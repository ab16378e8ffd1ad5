; The engine: a map of 8 x 8 tiles, with masked 16 x 16 sprites at any pixel.
;
; Nothing is ever erased on the screen. A cell that has changed is marked dirty; an update builds
; each dirty cell in a buffer, its tile and then the sprites over it, and copies it out once. So the
; engine needs no raster sync: a sprite can tear, but it cannot flicker.
;
; The machine's part:
;   shift_sprite  copies B lines of the image at HL to DE, moved to suit x = A
;   begin_cell    starts a cell with tile A
;   overlay_cell  lays eight lines of sprite IX's stamp, from HL, over it
;   show_cell     copies it to cell DE

MAP_ROWS equ 16
MAP_SIZE equ 32 * MAP_ROWS
SPRITES  equ 4

; A sprite's record, reached through IX. The game keeps its own fields after these.
IMAGE       equ 0               ; 0 hides the sprite
X           equ 1
Y           equ 2
COLOUR      equ 3               ; for the Spectrum
SHOWN_IMAGE equ 4
SHOWN_X     equ 5
SHOWN_Y     equ 6
STAMP       equ 7               ; the address of its stamp
COVER_BIT   equ 9
SPRITE_SIZE equ 10
ACTOR_SIZE  equ SPRITE_SIZE + 4

; A stamp is a sprite's image shifted into three cells' width, with a clear cell above and below.
STAMP_LINE equ 6
STAMP_SIZE equ (8 + 16 + 8) * STAMP_LINE

; Three planes with a byte for each cell, two pages apart.
        align_buffer 1024
        buffer tile_map, MAP_SIZE
        buffer dirty, MAP_SIZE
        buffer cover, MAP_SIZE          ; a bit for each sprite that is in the cell
        buffer actors, SPRITES * ACTOR_SIZE
        buffer stamps, SPRITES * STAMP_SIZE

each_sprite macro routine
        each_record routine, actors, SPRITES, ACTOR_SIZE
        endm

; Hides every sprite, and makes every cell dirty.
reset_engine:
        ld hl,actors
        ld bc,SPRITES * ACTOR_SIZE
        xor a
        call fill
        ld hl,cover
        ld bc,MAP_SIZE
        call fill
        ld hl,dirty
        ld bc,MAP_SIZE
        inc a
        call fill
        ld hl,stamps
        each_sprite reset_sprite
        ret

; Gives sprite IX the bit in A and a clear stamp at HL, and moves both on.
reset_sprite:
        ld (ix+COVER_BIT),a
        add a,a
        ld (ix+STAMP),l
        ld (ix+STAMP+1),h
        ld b,STAMP_SIZE / 2
_pair:  ld (hl),low CLEAR_PAIR
        inc hl
        ld (hl),high CLEAR_PAIR
        inc hl
        djnz _pair
        ret

; Puts tile A in the map at HL. Keeps BC, DE and HL.
set_tile:
        ld (hl),a
        inc h
        inc h
        ld (hl),1
        dec h
        dec h
        ret

; HL = the place in the map of pixel E of line D. Keeps BC and DE.
map_place:
        ld a,d
        and %11111000
        ld l,a
        ld h,(high tile_map) / 4
        add hl,hl
        add hl,hl
        ld a,e
        rra
        rra
        rra
        and 31
        or l
        ld l,a
        ret

update_screen:
        each_sprite update_stamp
        ld hl,dirty
        ld bc,MAP_SIZE + 1
find_dirty_cell:
        ld a,1
        cpir
        ret po
        push bc
        push hl
        call redraw_cell
        pop hl
        pop bc
        jr find_dirty_cell

; If sprite IX has changed, marks the cells that it leaves and enters, and makes its stamp again.
update_stamp:
        ld a,(ix+IMAGE)
        cp (ix+SHOWN_IMAGE)
        jr nz,_changed
        ld a,(ix+X)
        cp (ix+SHOWN_X)
        jr nz,_changed
        ld a,(ix+Y)
        cp (ix+SHOWN_Y)
        ret z
_changed:
        call mark_sprite
        ld a,(ix+IMAGE)
        ld (ix+SHOWN_IMAGE),a
        ld a,(ix+X)
        ld (ix+SHOWN_X),a
        ld a,(ix+Y)
        ld (ix+SHOWN_Y),a
        call mark_sprite
        ld l,(ix+STAMP)
        ld h,(ix+STAMP+1)
        ld de,8 * STAMP_LINE
        add hl,de
        push hl
        ld a,(ix+IMAGE)
        ld hl,images - IMAGE_SIZE
        ld de,IMAGE_SIZE
        call add_product
        pop de
        ld a,(ix+X)
        ld b,16
        jp shift_sprite

; Makes the cells under the shown sprite dirty, and flips its bit in their `cover`.
mark_sprite:
        ld a,(ix+SHOWN_IMAGE)
        or a
        ret z
        ld e,(ix+SHOWN_X)
        ld d,(ix+SHOWN_Y)
        call map_place
        inc h
        inc h
        ld a,d
        ld de,32 - 3
        ld b,2
        ld c,(ix+COVER_BIT)
        and 7
        jr z,mark_row
        inc b
mark_row:
        rept 3
        ld (hl),1
        inc h
        inc h
        ld a,(hl)
        xor c
        ld (hl),a
        dec h
        dec h
        inc hl
        endm
        add hl,de
        djnz mark_row
        ret

; Redraws the cell whose dirty mark is just before HL.
redraw_cell:
        dec hl
        ld (hl),0
        inc h
        inc h
        ld b,(hl)
        ld a,h
        sub +(cover - tile_map) / 256
        ld h,a
        ld c,(hl)
        ld a,l
        and 31
        add hl,hl
        add hl,hl
        add hl,hl
        ld l,a
        ld a,h
        and MAP_ROWS - 1
        ld h,a
        push hl
        push bc
        ld a,c
        call begin_cell
        pop af                  ; the cover
        pop de
        ld ix,actors
_sprite:
        srl a
        call c,overlay_sprite
        jp z,show_cell
        ld bc,ACTOR_SIZE
        add ix,bc
        jr _sprite

; Lays over the cell buffer the part of sprite IX that is in cell DE. Keeps AF and DE.
overlay_sprite:
        push af
        push de
        ld a,d
        inc a
        add a,a
        add a,a
        add a,a
        sub (ix+Y)
        ld b,a                  ; the stamp's line at the top of this cell
        ld a,(ix+X)
        rra
        rra
        rra
        and 31
        neg
        add a,e                 ; and its column
        add a,b
        add a,b
        add a,b
        add a,a                 ; line * STAMP_LINE + column * 2
        ld l,(ix+STAMP)
        ld h,(ix+STAMP+1)
        call add_hl_a
        call overlay_cell
        pop de
        pop af
        ret
