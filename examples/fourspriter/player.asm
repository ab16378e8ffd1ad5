; The player and the boomerang.

SHIELD_TICKS equ 50             ; how long a new life is safe
THROW_RANGE  equ 11             ; cells

shield: db 0

; Stands the player at the room's entrance, facing right.
place_player:
        ld ix,player
        ld hl,(entrance)
        ld (player_x),hl
        ld (ix+STATE),WALKING
        ld (ix+STEP_X),1
        ld (ix+STEP_Y),0
        ld (ix+IMAGE),HERO_RIGHT_IMAGE
        ld (ix+COLOUR),BRIGHT + YELLOW
        ret

walk:   call colour_player
        call held_direction
        jr z,_throw
        ld (ix+STEP_X),e
        ld (ix+STEP_Y),d
        call face
        call animate
        ld a,(ticks)
        rra
        ld c,STOPS_WALKERS
        call nc,slide
_throw: ld a,(controls)
        bit FIRE,a
        ret z
        ld a,(boomerang_state)
        or a
        ret nz
throw:  ld hl,(player_x)
        ld (boomerang_x),hl
        ld hl,(player + STEP_X)
        ld (boomerang + STEP_X),hl
        push ix
        ld ix,boomerang
        ld (ix+TIMER),THROW_RANGE
        ld (ix+COLOUR),BRIGHT + CYAN
        ld a,FLYING_OUT
        call appear
        call spin
        pop ix
        ld hl,leap_effect
        jp start_effect

; The player shimmers while the shield runs down.
colour_player:
        ld (ix+COLOUR),BRIGHT + YELLOW
        ld hl,shield
        ld a,(hl)
        or a
        ret z
        dec (hl)
        and 4
        ret z
        ld (ix+COLOUR),BRIGHT + CYAN
        ret

; A = the first image of the player heading along DE. Keeps DE.
face:   ld a,HERO_LEFT_IMAGE
        bit 7,e
        ret nz
        ld a,HERO_RIGHT_IMAGE
        bit 0,e
        ret nz
        ld a,HERO_UP_IMAGE
        bit 7,d
        ret nz
        ld a,HERO_DOWN_IMAGE
        ret

hurt_player:
        ld a,(shield)
        or a
        ret nz
        ld a,(player_state)
        cp WALKING
        ret nz
        push ix
        ld ix,player
        ld a,DYING
        ld hl,death_effect
        call blow_up
        pop ix
        ret

die:    call burn
        ret nz
        ld hl,lives
        dec (hl)
        ld a,SHIELD_TICKS
        ld (shield),a
        jp place_player

fly_out:
        ld e,(ix+STEP_X)
        ld d,(ix+STEP_Y)
        ld c,STOPS_FLIERS
        call try_step
        jr nz,turn_back
        dec (ix+TIMER)
        jr nz,spin
turn_back:
        ld a,RETURNING
        ld (boomerang_state),a
        ret

; Nothing stops the boomerang on its way home.
fly_back:
        ld iy,player
        call touching
        jp c,vanish
        call towards_player
        ld c,0
        call try_step
spin:   ld a,(ticks)
        and 3
        add a,BOOMERANG_IMAGE
        ld (ix+IMAGE),a
        ret
