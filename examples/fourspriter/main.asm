; Temple of Returns: a boomerang game on a Fourspriter-style engine, for the 48K Spectrum.
;
; BUILD picks one of three sprite updates (see sprites.asm). The game is the same in each.

FLICKER equ 0
SPAWN   equ 1
STEADY  equ 2

        include "base.asm"
        include "spectrum/machine.asm"

STARTING_LIVES equ 3

lives:  db 0
score:  dw 0
room:   db 0                    ; counts from 0

main:   call unpack_art
title:  call show_title
        ld a,STARTING_LIVES
        ld (lives),a
        ld hl,0
        ld (score),hl
        ld (ticks),hl
        xor a
        ld (room),a
next_room:
        call enter_room

main_loop:
        call wait_tick
        call update_sprites
sprites_drawn:
        call update_panel
        call read_controls
        call move_actors
        call send_enemy
        call play_effect
        ld a,(lives)
        or a
        jr z,game_over
        ld a,(player_x)
        cp EXIT_COLUMN
        jr c,main_loop
        ld hl,room
        inc (hl)
        ld a,(hl)
        cp ROOMS
        jr c,next_room

victory:
        ld hl,fanfare_effect
        call start_effect
        ld hl,_words
        jr ending
_words: db "THE TEMPLE IS AT PEACE", 0

game_over:
        ld hl,_words
        jr ending
_words: db "GAME OVER", 0

ending: push hl
        call update_panel
        pop hl
        ld d,NAME_ROW
        ld c,BRIGHT + WHITE
        call print_centred
        ld b,75
        call pause
        jp title

        include "sprites.asm"
        include "actors.asm"
        include "player.asm"
        include "enemies.asm"
        include "room.asm"
        include "panel.asm"
        include "rooms.asm"
        include "pictures.asm"

        check_memory
        end start
