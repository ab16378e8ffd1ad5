; What the four sprites are, and what all their movements have in common.

; An actor's fields, after its sprite's.
STATE      equ SPRITE_SIZE
STEP_X     equ SPRITE_SIZE + 1
STEP_Y     equ SPRITE_SIZE + 2
TIMER      equ SPRITE_SIZE + 3
HATCHES_AS equ SPRITE_SIZE + 4
ACTOR_SIZE equ SPRITE_SIZE + 5

; States, each with its routine in `behaviours`.
IDLE       equ 0
WALKING    equ 1
DYING      equ 2
FLYING_OUT equ 3
RETURNING  equ 4
HATCHING   equ 5
EXPLODING  equ 6
BOUNCING   equ 7                ; the states from here on are live enemies
CHASING    equ 8
WANDERING  equ 9

behaviours:
        dw do_nothing, walk, die, fly_out, fly_back, hatch, explode, bounce, chase, wander

; In drawing order, so the player is on top.
        buffer actors, SPRITES * ACTOR_SIZE
first_enemy  equ actors
second_enemy equ actors + ACTOR_SIZE
boomerang    equ actors + 2 * ACTOR_SIZE
player       equ actors + 3 * ACTOR_SIZE

player_x        equ player + COLUMN
player_y        equ player + ROW
player_state    equ player + STATE
boomerang_x     equ boomerang + COLUMN
boomerang_state equ boomerang + STATE
enemy_x         equ first_enemy + COLUMN
enemy_y         equ first_enemy + ROW
enemy_state     equ first_enemy + STATE

move_actors:
        each_sprite move_actor
do_nothing:
        ret

move_actor:
        ld a,(ix+STATE)
        ld hl,behaviours
        call word_at
        jp (hl)

; Takes actor IX off the screen.
vanish: ld (ix+IMAGE),0
        xor a
; Brings actor IX on in state A.
appear: ld (ix+STATE),a
        ld a,1
        ld (cast_changed),a
        ret

; Shows image A or the one after, changing every four ticks.
animate:
        ld hl,ticks
        bit 2,(hl)
        jr z,_show
        inc a
_show:  ld (ix+IMAGE),a
        ret

; Moves actor IX by E columns and D rows, unless a tile with a bit of C is there. NZ if one is.
; Keeps C and DE.
try_step:
        push de
        ld a,(ix+COLUMN)
        add a,e
        ld e,a
        ld a,(ix+ROW)
        add a,d
        ld d,a
        call obstacles_at
        and c
        jr nz,_blocked
        ld (ix+COLUMN),e
        ld (ix+ROW),d
_blocked:
        pop de
        ret

; As try_step, an axis at a time, so that the actor slides along walls.
slide:  push de
        ld d,0
        call try_step
        pop de
        ld e,0
        jr try_step

; DE = the step that takes actor IX towards the player.
towards_player:
        ld a,(player_x)
        sub (ix+COLUMN)
        call sign
        ld e,a
        ld a,(player_y)
        sub (ix+ROW)
        call sign
        ld d,a
        ret

; Carry if actors IX and IY share a cell.
touching:
        ld a,(ix+COLUMN)
        sub (iy+COLUMN)
        call distance
        cp 2
        ret nc
        ld a,(ix+ROW)
        sub (iy+ROW)
        call distance
        cp 2
        ret

BLAST_TICKS equ 12

; Sets actor IX off in state A, with the effect at HL.
blow_up:
        ld (ix+STATE),a
        ld (ix+TIMER),BLAST_TICKS
        jp start_effect

; Shows the next moment of an explosion. Z when it is over.
burn:   ld a,BLAST_TICKS
        sub (ix+TIMER)
        rra
        rra
        and 3
        ld hl,_colours
        ld b,a
        call add_hl_a
        ld a,(hl)
        ld (ix+COLOUR),a
        ld a,BLAST_IMAGE
        add a,b
        ld (ix+IMAGE),a
        dec (ix+TIMER)
        ret
_colours:
        db BRIGHT + WHITE, BRIGHT + YELLOW, BRIGHT + RED
