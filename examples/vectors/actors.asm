; The explorer, the two foes in each room, and the ruby.

player   equ sprites
foes     equ sprites + SPRITE_SIZE
ruby     equ sprites + 3 * SPRITE_SIZE
player_x equ player + X
player_y equ player + Y
foe_x    equ foes + X
foe_y    equ foes + Y

FRONT_ENTRANCE equ 164 * 256 + 120
SHIELD_TICKS   equ 50           ; how long foes spare a new life

; How close the corners of two sprites come before they touch. The floor is seen at a slant.
TOUCH_WIDTH equ 12
TOUCH_DEPTH equ 7

entrance:  dw 0
underfoot: db OPEN
shield:    db 0

place_player:
        ld hl,(entrance)
        ld (player_x),hl
        ld a,EXPLORER_IMAGE
        ld (player + IMAGE),a
        ld (player + FIRST_IMAGE),a
        ret

; Reads two foes from HL, which moves on.
place_foes:
        ld de,foes
        call _foe
        ld de,foes + SPRITE_SIZE
_foe:   ld a,(hl)
        ld bc,FIRST_IMAGE
        ldir
        ld (de),a
        ret

place_ruby:
        call find_taken
        ld a,(hl)
        or a
        ret nz
        ld a,RUBY_IMAGE
        ld (ruby + IMAGE),a
        ld c,RED
; Gives the ruby's four cells ink C.
tint_ruby:
        ld de,(ruby + X)
        call pixel_address
        ld a,h
        add a,8
        ld d,a
        call attribute_below
        ld h,d
        call _pair
        ld de,32 - 1
        add hl,de
_pair:  call _cell
        inc hl
_cell:  ld a,(hl)
        and not INK
        or c
        ld (hl),a
        ret

find_taken:
        ld a,(room)
        ld hl,taken
        jp add_hl_a

move_player:
        ld ix,player
        call held_direction
        call nz,walk
        ld de,(player_x)
        call floor_under
        ld (underfoot),a
        ld a,(controls)
        bit FIRE,a
        ret z
        ld ix,ruby
        ld a,(ix+IMAGE)
        or a
        call nz,touching_player
        ret nc
take_ruby:
        ld (ix+IMAGE),0
        ld c,BLACK
        call tint_ruby
        call find_taken
        inc (hl)
        ld hl,rubies
        inc (hl)
        ld hl,pickup_effect
        call start_effect
        jp show_status

; Two pixels across and one up or down, an axis at a time so as to slide along walls.
walk:   ld a,e
        or a
        jr z,_step
        ld (ix+FIRST_IMAGE),EXPLORER_IMAGE
        jp p,_step
        ld (ix+FIRST_IMAGE),EXPLORER_LEFT_IMAGE
_step:  push de
        sla e
        ld d,0
        ld a,WALL
        call try_step
        pop de
        ld e,0
        ld a,WALL
        call try_step
animate:
        ld a,(ticks)
        rra
        rra
        and 1
        add a,(ix+FIRST_IMAGE)
        ld (ix+IMAGE),a
        ret

move_foes:
        each_record move_foe, foes, 2, SPRITE_SIZE
        ld hl,shield
        ld a,(hl)
        or a
        ret z
        dec (hl)
        ret

; A foe bounces off everything that is not open floor.
move_foe:
        call animate
        ld e,(ix+STEP_X)
        ld d,0
        ld a,not OPEN
        call try_step
        jr z,_down
        xor a
        sub (ix+STEP_X)
        ld (ix+STEP_X),a
_down:  ld e,0
        ld d,(ix+STEP_Y)
        ld a,not OPEN
        call try_step
        jr z,_bite
        xor a
        sub (ix+STEP_Y)
        ld (ix+STEP_Y),a
_bite:  ld a,(shield)
        or a
        call z,touching_player
        ret nc
        ld a,DEADLY
        ld (underfoot),a
        ret

; Carry if sprite IX touches the player.
touching_player:
        ld a,(player_x)
        sub (ix+X)
        call distance
        cp TOUCH_WIDTH
        ret nc
        ld a,(player_y)
        sub (ix+Y)
        call distance
        cp TOUCH_DEPTH
        ret
