; Drawing a room, and what stands in the way there. A room is 16 x 10 tiles of 2 x 2 cells.

ROOM_WIDTH  equ 16
ROOM_HEIGHT equ 10
ROOM_SIZE   equ ROOM_WIDTH * ROOM_HEIGHT
EXIT_COLUMN equ 30
TILE_SIZE   equ 32

STOPS_WALKERS equ 1
STOPS_FLIERS  equ 2
SOLID         equ STOPS_WALKERS + STOPS_FLIERS

; For each character of a map: what it stops, and the colours of its top and bottom halves.
; In the order of tile_art.
legend: db ' ', 0,             BLACK,                         BLACK
        db '#', SOLID
wall_colours:
        db                     0,                             0
        db 'I', SOLID,         BRIGHT + WHITE,                WHITE
        db '@', SOLID,         BRIGHT + YELLOW,               YELLOW
        db '!', SOLID,         BRIGHT + YELLOW,               BRIGHT + RED
        db '%', SOLID,         BRIGHT + GREEN,                GREEN
        db '~', STOPS_WALKERS, BRIGHT + BLUE * PAPER + CYAN,  BRIGHT + BLUE * PAPER + CYAN
        db 'G', SOLID,         BRIGHT + CYAN,                 CYAN
        db ',', 0,             GREEN,                         GREEN
        db '+', 0,             BLUE,                          BLUE
LEGEND_ENTRY equ 4

        buffer obstacles, ROOM_SIZE
        buffer tile_cell, 8

room_map: dw 0
entrance: dw 0

enter_room:
        call clear_screen
        ld hl,actors
        ld bc,SPRITES * ACTOR_SIZE
        xor a
        call fill
        ld (shield),a
        ld a,(room)
        ld hl,rooms
        call word_at
        call draw_room
        ld de,entrance
        ldi
        ldi
        ld d,NAME_ROW
        ld c,BRIGHT + YELLOW
        call print_centred
        ld (next_enemy),hl
        ld b,-1
_count: inc b
        ld a,(hl)
        inc hl
        inc hl
        inc hl
        cp END_OF_LIST
        jr nz,_count
        ld a,b
        ld (enemies_left),a
        ld a,HATCH_INTERVAL
        ld (hatch_timer),a
        call draw_panel
        jp place_player

; Draws the wall colours and map at HL, and leaves HL after them.
draw_room:
        ld de,wall_colours
        ldi
        ldi
        ld (room_map),hl
        ld de,0
_tile:  ld a,(hl)
        inc hl
        call set_tile
        call next_tile
        jr c,_tile
        ret

open_gate:
        ld hl,fanfare_effect
        call start_effect
        ld hl,(room_map)
        ld de,0
_tile:  ld a,(hl)
        inc hl
        cp 'G'
        ld a,'+'
        call z,set_tile
        call next_tile
        jr c,_tile
        ret

; Moves cell DE on to the next tile. Carry if that is still in the room.
next_tile:
        inc e
        inc e
        ld a,e
        cp 2 * ROOM_WIDTH
        ret c
        ld e,0
        inc d
        inc d
        ld a,d
        cp 2 * ROOM_HEIGHT
        ret

; Puts the tile for character A at cell DE. Keeps DE and HL.
set_tile:
        push hl
        push de
        ld iy,legend - LEGEND_ENTRY
        ld hl,tiles - TILE_SIZE
_find:  ld bc,LEGEND_ENTRY
        add iy,bc
        ld c,TILE_SIZE
        add hl,bc
        cp (iy+0)
        jr nz,_find
        push hl
        call find_obstacle
        ld a,(iy+1)
        ld (hl),a
        pop hl
        ld c,(iy+2)
        call _pair
        inc d
        ld c,(iy+3)
        call _pair
        pop de
        pop hl
        ret

_pair:  push hl
        call _cell
        ex (sp),hl
        inc hl
        inc e
        call _cell
        dec e
        pop hl
        ret

; A tile's lines are two bytes wide, so a cell takes every other byte.
_cell:  push de
        ld de,tile_cell
        ld b,8
_line:  ld a,(hl)
        ld (de),a
        inc hl
        inc hl
        inc de
        djnz _line
        pop de
        push hl
        ld hl,tile_cell
        call put_glyph
        pop hl
        ret

; HL = the entry of `obstacles` for cell DE. Keeps BC and DE.
find_obstacle:
        ld a,d
        and %11111110
        add a,a
        add a,a
        add a,a
        ld l,a
        ld a,e
        rra
        add a,l
        ld hl,obstacles
        jp add_hl_a

; A = all that stands in the 2 x 2 cells from DE. Keeps C and DE.
obstacles_at:
        ld a,e
        cp EXIT_COLUMN + 1
        ld a,SOLID
        ret nc
        push de
        ld b,0
        each_cell add_obstacle
        pop de
        ld a,b
        ret

add_obstacle:
        call find_obstacle
        ld a,(hl)
        or b
        ld b,a
        ret
