; The enemies: bats bounce, skulls chase and slimes wander. Two are out at a time.

HATCH_INTERVAL equ 20           ; ticks from a free sprite to the next enemy
HATCH_TICKS    equ 12           ; a harmless sparkle warns of each
ENEMY_POINTS   equ 50

enemies_left: db 0              ; in this room, hatched or not
hatch_timer:  db 0
next_enemy:   dw 0              ; in the room's list

; Brings on the room's next enemy, when there is a sprite for it.
send_enemy:
        ld ix,first_enemy
        ld a,(ix+STATE)
        or a
        jr z,_free
        ld ix,second_enemy
        ld a,(ix+STATE)
        or a
        ret nz
_free:  ld hl,hatch_timer
        dec (hl)
        ret nz
        ld (hl),HATCH_INTERVAL
        ld hl,(next_enemy)
        ld a,(hl)
        cp END_OF_LIST
        ret z
        ld (ix+HATCHES_AS),a
        inc hl
        ld a,(hl)
        ld (ix+COLUMN),a
        inc hl
        ld a,(hl)
        ld (ix+ROW),a
        inc hl
        ld (next_enemy),hl
        ld (ix+STEP_X),1
        ld (ix+STEP_Y),1
        ld (ix+TIMER),HATCH_TICKS
        ld (ix+COLOUR),BRIGHT + WHITE
        ld a,HATCHING
        call appear

hatch:  ld a,SPARKLE_IMAGE
        call animate
        dec (ix+TIMER)
        ret nz
        ld a,(ix+HATCHES_AS)
        ld (ix+STATE),a
        ld (ix+TIMER),1
        ret

bounce: ld a,BAT_IMAGE
        ld bc,3 * 256 + BRIGHT + MAGENTA
        call live
        ret nz
        ld c,STOPS_FLIERS
        ld e,(ix+STEP_X)
        ld d,0
        call try_step
        jr z,_down
        xor a
        sub e
        ld (ix+STEP_X),a
_down:  ld e,0
        ld d,(ix+STEP_Y)
        call try_step
        ret z
        xor a
        sub d
        ld (ix+STEP_Y),a
        ret

chase:  ld a,SKULL_IMAGE
        ld bc,5 * 256 + BRIGHT + WHITE
        call live
        ret nz
        call towards_player
        ld c,STOPS_WALKERS
        jp slide

; Keeps on until it meets something, or one time in eight thinks better of it.
wander: ld a,SLIME_IMAGE
        ld bc,4 * 256 + BRIGHT + GREEN
        call live
        ret nz
        ld e,(ix+STEP_X)
        ld d,(ix+STEP_Y)
        ld c,STOPS_WALKERS
        call try_step
        call random_turn
        ret nz
        call random
        and 3
        ld hl,_headings
        call word_at
        ld (ix+STEP_X),l
        ld (ix+STEP_Y),h
        ret
_headings:
        db 1,0, -1,0, 0,1, 0,-1

; Straight after try_step: Z if a wanderer should turn.
random_turn:
        ld a,0
        call z,random
        and 7
        ret

; A tick in the life of any enemy: image A in colour C, and a step every B ticks.
; Z if it takes a step now.
live:   call animate
        ld (ix+COLOUR),c
        ld a,(boomerang_state)
        or a
        ld iy,boomerang
        call nz,touching
        jr c,_struck
        ld iy,player
        call touching
        call c,hurt_player
        dec (ix+TIMER)
        ret nz
        ld (ix+TIMER),b
        ret
_struck:
        call turn_back
        ld hl,(score)
        ld de,ENEMY_POINTS
        add hl,de
        ld (score),hl
        ld a,EXPLODING
        ld hl,blast_effect
        call blow_up
        or a
        ret

explode:
        call burn
        ret nz
        call vanish
        ld hl,enemies_left
        dec (hl)
        ret nz
        jp open_gate
