; The miner. A jump is a fixed arc that cannot be steered; floors bear only from above.

player   equ actors + (SPRITES - 1) * ACTOR_SIZE        ; last, so in front
player_x equ player + X
player_y equ player + Y

WALK_SPEED equ 2                ; pixels a tick; a belt adds or takes one
FALL_SPEED equ 4
BODY_LEFT  equ 4                ; only the middle eight pixels of the sprite touch things
KEY_POINTS equ 100

jump_step:  db 0                ; 0, or how far through jump_arc
jump_speed: db 0
facing:     db 0                ; the first image of the walk

; Pixels down in each tick of a jump: 20 up in all, which clears two rows.
jump_arc:
        db -4, -4, -3, -3, -2, -2, -1, -1, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4
JUMP_TICKS equ $ - jump_arc

; Starts the miner at the x and y at HL, which moves on.
place_player:
        ld de,player_x
        ldi
        ldi
        xor a
        ld (jump_step),a
        ld a,MINER_IMAGE
        ld (facing),a
        ld (player + IMAGE),a
        ld a,MINER_COLOUR
        ld (player + COLOUR),a
        ret

move_player:
        ld a,(jump_step)
        or a
        jr z,_not_jumping
        call fly
        jr touch_tiles
_not_jumping:
        call walk_or_fall
touch_tiles:
        ld de,(player_x)
        ld iy,take_key
        call visit_body
        bit LETS_OUT,c
        ld a,ESCAPED
        jr nz,set_outcome
        bit KILLS,c
        ret z
kill_player:
        ld a,DEAD
set_outcome:
        ld (outcome),a
        ret

walk_or_fall:
        ld iy,crumble
        call visit_footing
        bit BEARS,c
        ld b,FALL_SPEED
        jr z,descend
        call held_direction
        ld a,e
        or a
        call nz,turn
        sla e                   ; WALK_SPEED
        ld a,(controls)
        and 1 << FIRE | 1 << UP
        jr nz,jump
        bit PULLS_RIGHT,c
        jr z,_left
        inc e
_left:  bit PULLS_LEFT,c
        jr z,_go
        dec e
_go:    ld a,e
        jr move_across

; Faces the way of A, and takes the next step of the walk. Keeps C and DE.
turn:   rla
        ld b,MINER_IMAGE
        jr nc,_face
        ld b,MINER_LEFT_IMAGE
_face:  ld a,b
        ld (facing),a
        ld a,(ticks)
        rra
        and 3
        add a,b
        ld (player + IMAGE),a
        ret

jump:   ld a,e
        ld (jump_speed),a
        ld a,(facing)
        inc a                   ; legs apart
        ld (player + IMAGE),a
        ld hl,leap_effect
        call start_effect
fly:    ld a,(jump_speed)
        call move_across
        ld hl,jump_step
        ld a,(hl)
        inc (hl)
        cp JUMP_TICKS - 1
        call z,end_jump
        ld hl,jump_arc
        call add_hl_a
        ld a,(hl)
        or a
        ret z
        ld b,a
        jp m,ascend

; Goes down B pixels, or until something bears the miner.
descend:
        push bc
        ld iy,leave_alone
        call visit_footing
        bit BEARS,c
        pop bc
        jr nz,end_jump
        ld hl,player_y
        inc (hl)
        djnz descend
        ret

; Goes up -B pixels, or as far as a wall allows.
ascend: ld de,(player_x)
        dec d
        call try_move
        ret nz
        inc b
        jr nz,ascend
        ret

; Keeps A.
end_jump:
        ld hl,jump_step
        ld (hl),0
        ret

; Goes A pixels right, a pixel at a time so as to end up against any wall.
move_across:
        or a
        ret z
        ld b,a
_pixel: ld de,(player_x)
        bit 7,b
        jr z,_right
        dec e
        inc b
        jr _try
_right: inc e
        dec b
_try:   call try_move
        ret nz
        ld a,b
        or a
        jr nz,_pixel
        ret

; Moves the miner to pixel E of line D, unless a wall is there. NZ if one is. Keeps B.
try_move:
        push bc
        push de
        ld iy,leave_alone
        call visit_body
        pop de
        bit BLOCKS,c
        pop bc
        ret nz
        ld (player_x),de
        ret

; The visit routines call IY with HL at each place in the map that they cover, and return in C all
; the kinds of tile that were there. IY keeps BC, DE and HL.

; Visits the cells that the miner stands on: none, between rows.
visit_footing:
        ld de,(player_x)
        ld c,0
        ld a,d
        and 7
        ret nz
        ld a,d
        add a,16
        ld d,a
        ld b,1
        jr visit_rows

; Visits the cells that the miner would cover at pixel E of line D.
visit_body:
        ld bc,2 * 256
        ld a,d
        and 7
        jr z,visit_rows
        inc b
visit_rows:
        ld a,e
        add a,BODY_LEFT
        ld e,a
        call map_place
_row:   call _cell
        inc hl
        ld a,e
        and 7
        call nz,_cell
        ld a,32 - 1
        call add_hl_a
        djnz _row
        ret
_cell:  push hl
        ld a,(hl)
        ld hl,tile_kinds
        call add_hl_a
        ld a,(hl)
        or c
        ld c,a
        pop hl
        jp (iy)

; A crumbling floor sinks a pixel in each tick that it is stood on, until it is air.
crumble:
        ld a,(hl)
        cp CRUMBLING_TILE
        ret c
        inc a
        cp TILES
        jp c,set_tile
        ld a,AIR_TILE
        jp set_tile

take_key:
        ld a,(hl)
        and %11111100
        cp KEY_TILE
        ret nz
        ld a,AIR_TILE
        call set_tile
        push bc
        push de
        push hl
        ld hl,pickup_effect
        call start_effect
        ld hl,keys_left
        dec (hl)
        call z,open_door
        ld a,KEY_POINTS
        call add_points
        pop hl
        pop de
        pop bc
leave_alone:
        ret
