; Deep Keys: a platform game on a splib2-style engine. This source serves both machines;
; spectrum.asm and cpc.asm include it, and give it:
;
;   TILE_SIZE, IMAGE_SIZE, CLEAR_PAIR and the TEXT_ colours
;   unpack_art, which fills `tiles` and `images`, and set_theme
;   shift_sprite, begin_cell, overlay_cell and show_cell (see engine.asm)

STARTING_LIVES equ 3

; How a tick left the player.
PLAYING equ 0
DEAD    equ 1
ESCAPED equ 2

lives:   db 0
score:   dw 0
room:    db 0                   ; counts from 0
outcome: db PLAYING

main:   call unpack_art
title:  call show_title
        ld a,STARTING_LIVES
        ld (lives),a
        ld hl,0
        ld (score),hl
        xor a
        ld (room),a
enter_room:
        ld a,(room)
        ld hl,levels
        call word_at
        call load_level
        call draw_panel
        ld hl,0
        ld (ticks),hl

main_loop:
        call wait_tick
        call read_controls
        call move_player
        call move_guardians
        call animate_tiles
        call update_screen
        call burn_lamp
        call play_effect
        ld a,(outcome)
        cp DEAD
        jr c,main_loop
        jr z,lose_life

        ld a,(lamp)
        call add_points
        ld hl,fanfare_effect
        call sound_and_pause
        ld hl,room
        inc (hl)
        ld a,(hl)
        cp LEVELS
        jr c,enter_room
victory:
        ld hl,_words
        jr ending
_words: db "DAYLIGHT AT LAST!", 0

lose_life:
        ld hl,lives
        dec (hl)
        call update_panel
        ld hl,death_effect
        call sound_and_pause
        ld a,(lives)
        or a
        jr nz,enter_room
game_over:
        ld hl,_words
        jr ending
_words: db "GAME OVER", 0

ending: ld d,NAME_ROW
        ld c,TEXT_WHITE
        call print_centred
        ld b,75
        call pause
        jp title

sound_and_pause:
        call start_effect
        ld b,20
        jp pause

        include "engine.asm"
        include "level.asm"
        include "player.asm"
        include "guardians.asm"
        include "panel.asm"
        include "levels.asm"
