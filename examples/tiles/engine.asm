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
SPRITE_SIZE equ 9
ACTOR_SIZE  equ SPRITE_SIZE + 4

; A stamp is a sprite's image shifted into three cells' width, with a clear cell above and below.
STAMP_LINE equ 6
STAMP_SIZE equ (8 + 16 + 8) * STAMP_LINE

        buffer tile_map, MAP_SIZE
        buffer dirty, MAP_SIZE + 32     ; a sprite on the bottom row marks the row below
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
        ld hl,dirty
        ld bc,MAP_SIZE
        inc a
        call fill
        ld hl,stamps
        each_sprite clear_stamp
        ret

clear_stamp:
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
        push hl
        push de
        ld de,dirty - tile_map
        add hl,de
        ld (hl),1
        pop de
        pop hl
        ret

; HL = the place in the map of pixel E of line D. Keeps BC and DE.
map_place:
        ld a,d
        and %11111000
        ld l,a
        ld h,0
        add hl,hl
        add hl,hl
        ld a,e
        rra
        rra
        rra
        and 31
        or l
        ld l,a
        push de
        ld de,tile_map
        add hl,de
        pop de
        ret

update_screen:
        each_sprite update_stamp
redraw_dirty_cells:
        ld hl,dirty
        ld bc,MAP_SIZE + 1
_find:  ld a,1
        cpir
        ret po
        push bc
        push hl
        call redraw_cell
        pop hl
        pop bc
        jr _find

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
        ld (ix+SHOWN_IMAGE),a
        ld hl,images - IMAGE_SIZE
        ld de,IMAGE_SIZE
        call add_product
        pop de
        ld a,(ix+X)
        ld b,16
        jp shift_sprite

mark_sprite:
        ld e,(ix+SHOWN_X)
        ld d,(ix+SHOWN_Y)
        call map_place
        ld a,d
        ld de,dirty - tile_map
        add hl,de
        ld de,32 - 2
        ld bc,2 * 256 + 1
        and 7
        jr z,_row
        inc b
_row:   ld (hl),c
        inc hl
        ld (hl),c
        inc hl
        ld (hl),c
        add hl,de
        djnz _row
        ret

; Redraws the cell whose dirty mark is just before HL.
redraw_cell:
        dec hl
        ld (hl),0
        ld de,tile_map - dirty
        add hl,de
        ld c,(hl)
        ld de,-tile_map
        add hl,de
        ld a,l
        and 31
        add hl,hl
        add hl,hl
        add hl,hl
        ld l,a
        push hl
        ld a,c
        call begin_cell
        pop de
        each_sprite overlay_sprite
        jp show_cell

; Lays over the cell buffer whatever part of sprite IX is in cell DE. Keeps DE.
overlay_sprite:
        ld a,e
        add a,a
        add a,a
        add a,a
        or 7
        sub (ix+X)
        cp 3 * 8
        ret nc
        ld c,a
        ld a,d
        add a,a
        add a,a
        add a,a
        or 7
        sub (ix+Y)
        cp 16 + 7
        ret nc
        inc a                   ; the stamp's line at the top of this cell
        ld b,a
        ld a,(ix+IMAGE)
        or a
        ret z
        ld a,c
        rra
        rra
        rra
        and 3
        add a,b
        add a,b
        add a,b
        add a,a                 ; line * STAMP_LINE + column * 2
        ld l,(ix+STAMP)
        ld h,(ix+STAMP+1)
        call add_hl_a
        push de
        call overlay_cell
        pop de
        ret
