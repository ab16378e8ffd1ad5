; The guardians, which patrol a line and kill at a touch.

GUARDIANS equ SPRITES - 1

; A guardian's fields, after its sprite's.
FIRST_IMAGE equ SPRITE_SIZE
SPEED       equ SPRITE_SIZE + 1 ; pixels a tick, signed
NEAR_END    equ SPRITE_SIZE + 2
FAR_END     equ SPRITE_SIZE + 3

; How close two sprites' corners come before they touch.
TOUCH_WIDTH  equ 10
TOUCH_HEIGHT equ 13

guardian_x equ actors + X

; Reads guardians from HL up to END_OF_LIST, and leaves HL after that.
place_guardians:
        ld ix,actors
_next:  ld a,(hl)
        inc hl
        cp END_OF_LIST
        ret z
        ld (ix+IMAGE),a
        ld (ix+FIRST_IMAGE),a
        push ix
        pop de
        inc de
        ld bc,3                 ; X, Y and COLOUR
        ldir
        ex de,hl
        ld c,SPEED - (COLOUR + 1)
        add hl,bc
        ex de,hl
        ld c,3                  ; SPEED, NEAR_END and FAR_END
        ldir
        ld c,ACTOR_SIZE
        add ix,bc
        jr _next

move_guardians:
        each_record move_guardian, actors, GUARDIANS, ACTOR_SIZE
        ret

move_guardian:
        ld a,(ix+FIRST_IMAGE)
        or a
        ret z
        push ix
        pop hl
        inc hl                  ; X
        cp SPIDER_IMAGE
        jr nz,_pose
        inc hl                  ; spiders go up and down
_pose:  ld b,a
        ld a,(ticks)
        rra
        rra
        and 1
        add a,b
        ld (ix+IMAGE),a
        ld a,(hl)
        add a,(ix+SPEED)
        ld (hl),a
        cp (ix+NEAR_END)
        jr z,_turn
        cp (ix+FAR_END)
        jr nz,_touch
_turn:  xor a
        sub (ix+SPEED)
        ld (ix+SPEED),a
_touch: ld a,(player_x)
        sub (ix+X)
        call distance
        cp TOUCH_WIDTH
        ret nc
        ld a,(player_y)
        sub (ix+Y)
        call distance
        cp TOUCH_HEIGHT
        ret nc
        jp kill_player
