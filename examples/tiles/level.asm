; The tiles, what each does, and how a level's text becomes a map.

AIR_TILE        equ 0
FLOOR_TILE      equ 1
WALL_TILE       equ 2
SHUT_DOOR_TILE  equ 8           ; four corners
OPEN_DOOR_TILE  equ 12
RIGHT_BELT_TILE equ 16          ; these three have four phases each
LEFT_BELT_TILE  equ 20
KEY_TILE        equ 24
CRUMBLING_TILE  equ 28          ; and this sinks through eight
TILES           equ 36

SPRITE_IMAGES   equ 16
MINER_IMAGE     equ 1           ; four steps
CART_IMAGE      equ 5           ; the guardians have two poses each
BAT_IMAGE       equ 7
SPIDER_IMAGE    equ 9
GHOST_IMAGE     equ 11
MINER_LEFT_IMAGE equ 13

; What a tile does, a bit each.
BEARS        equ 0
BLOCKS       equ 1
KILLS        equ 2
PULLS_RIGHT  equ 3
PULLS_LEFT   equ 4
LETS_OUT     equ 5

tile_kinds:
        db 0, 1 << BEARS, 1 << BEARS | 1 << BLOCKS, 1 << KILLS, 1 << KILLS, 0, 0, 0
        ds 4, 0
        ds 4, 1 << LETS_OUT
        ds 4, 1 << BEARS | 1 << PULLS_RIGHT
        ds 4, 1 << BEARS | 1 << PULLS_LEFT
        ds 4, 0
        ds 8, 1 << BEARS

; The character for each tile in a level's map. No map may use the tiles under a `?`.
legend: db " =#^v.|:[]{}????>???<???*???~"

MOST_ANIMATED equ 40

        buffer tiles, TILES * TILE_SIZE
        buffer images, SPRITE_IMAGES * IMAGE_SIZE + 4   ; the CPC's last line reads on
        buffer animated, 2 * (MOST_ANIMATED + 1)        ; places in the map, ending in 0

keys_left:  db 0
level_name: dw 0

; These two unpack the machine's art through its line converter, IY.
unpack_sprites:
        ld hl,miner_art
        ld de,images
        call unpack_sheets
        ld hl,guardian_art
        call unpack_sheets
        ld hl,miner_art
        jp unpack_mirrored

unpack_tiles:
        ld hl,still_art
        ld de,tiles
        call unpack_sheets
        ld hl,belt_art
        call unpack_sheets
        ld hl,belt_art
        call unpack_mirrored
        ld hl,key_art
        call unpack_sheets
; Each stage of a crumbling floor is the one before, a line lower.
        ld hl,tiles + CRUMBLING_TILE * TILE_SIZE
        ld de,tiles + (CRUMBLING_TILE + 1) * TILE_SIZE + TILE_SIZE / 8
        ld a,7
_stage: ld bc,TILE_SIZE - TILE_SIZE / 8
        ldir
        ld c,TILE_SIZE / 8
        add hl,bc
        ex de,hl
        add hl,bc
        ex de,hl
        dec a
        jr nz,_stage
        ret

; Sets up and draws the level at HL: see levels.asm.
load_level:
        push hl
        call clear_screen
        call reset_engine
        pop hl
        xor a
        ld (keys_left),a
        ld (outcome),a
        ld a,(hl)
        inc hl
        push hl
        call set_theme
        pop hl
        call load_map
        call place_player
        call place_guardians
        ld (level_name),hl
        jp update_screen

load_map:
        ld de,tile_map
        ld ix,animated
        ld bc,MAP_SIZE
_cell:  push bc
        push hl
        ld a,(hl)
        ld hl,legend
        ld bc,256
        cpir
        ld a,c
        cpl
        ld (de),a
        cp KEY_TILE
        jr nz,_counted
        ld hl,keys_left
        inc (hl)
_counted:
        call is_animated
        jr nc,_next
        ld (ix+0),e
        ld (ix+1),d
        inc ix
        inc ix
_next:  pop hl
        pop bc
        inc de
        cpi
        jp pe,_cell
        ld (ix+1),0
        ret

; Carry if tile A is a belt or a key.
is_animated:
        sub RIGHT_BELT_TILE
        cp CRUMBLING_TILE - RIGHT_BELT_TILE
        ret

; Belts and keys turn every other tick.
animate_tiles:
        ld a,(ticks)
        rra
        ret c
        ld de,animated
_place: ld a,(de)
        ld l,a
        inc de
        ld a,(de)
        ld h,a
        inc de
        or a
        ret z
        ld a,(hl)
        call is_animated        ; a key may have gone
        jr nc,_place
        ld a,(hl)
        inc a
        xor (hl)
        and 3
        xor (hl)
        call set_tile
        jr _place

open_door:
        ld hl,tile_map
        ld bc,MAP_SIZE
_cell:  ld a,(hl)
        sub SHUT_DOOR_TILE
        cp 4
        jr nc,_next
        add a,OPEN_DOOR_TILE
        call set_tile
_next:  cpi
        jp pe,_cell
        ret
