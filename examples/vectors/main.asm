; Three Rubies: rooms drawn from line and pattern-fill commands, for the 48K Spectrum.
;
; A room takes a few hundred bytes: its picture (common/spectrum/drawing.asm), and a run-length
; layer that says what the floor does (floor.asm). The sprites are XORed over it.

        include "base.asm"
        include "spectrum/machine.asm"
        include "spectrum/shift.asm"
        include "spectrum/drawing.asm"

STARTING_LIVES equ 3
ROOMS equ 3

lives:  db 0
room:   db 0                    ; counts from 0
rubies: db 0
taken:  ds ROOMS                ; for each room, whether its ruby has gone

main:   call make_rotations
        call unpack_patterns
        call unpack_art
title:  ld hl,title_picture
        call show_picture
        ld hl,_name
        ld de,16 * 256 + 4
        ld bc,256 * (BRIGHT + RED) + BRIGHT + YELLOW
        call print_large
        ld hl,_help
        call print_text
        ld d,22
        ld c,BRIGHT + WHITE
        call wait_for_start
        ld hl,room
        ld bc,2 + ROOMS
        xor a
        call fill
        ld a,STARTING_LIVES
        ld (lives),a
        jp enter_from_below
_name:  db "THREE RUBIES", 0
_help:  text 20, 4, CYAN, "OPQA WALKS   SPACE TAKES"

go_back:
        dec (hl)
        call enter_room
        ld hl,(room_door)
        jr arrive
go_on:  inc (hl)
enter_from_below:
        call enter_room
        ld hl,FRONT_ENTRANCE
arrive: ld (entrance),hl
        call place_player

main_loop:
        call prepare_sprites
        call wait_tick
        call update_sprites
sprites_drawn:
        call read_controls
        call move_player
        call move_foes
        call play_effect
        ld a,(rubies)
        cp ROOMS
        jr z,victory
        ld a,(underfoot)
        bit DEADLY_BIT,a
        jr nz,lose_life
        ld hl,room
        cp ONWARD
        jr z,go_on
        cp BACK
        jr z,go_back
        jr main_loop

lose_life:
        ld hl,lives
        dec (hl)
        call show_status
        ld hl,death_effect
        call start_effect
        ld b,20
        call pause
        call place_player
        ld a,SHIELD_TICKS
        ld (shield),a
        ld a,(lives)
        or a
        jr nz,main_loop
game_over:
        ld hl,_words
        jr ending
_words: db "GAME OVER", 0

victory:
        ld hl,fanfare_effect
        call start_effect
        ld hl,_words
        jr ending
_words: db "ALL THREE ARE YOURS!", 0

ending: ld d,0
        ld c,BRIGHT + WHITE
        call print_centred
        ld b,75
        call pause
        jp title

room_door: dw 0

; Sets up the room: see rooms.asm.
enter_room:
        call forget_sprites
        ld a,(room)
        ld hl,rooms
        call word_at
        ld de,room_door
        ldi
        ldi
        call place_foes
        ld de,ruby + X
        ldi
        ldi
        call unpack_floor
        push hl
        xor a
        ld b,a
        ld c,a
        cpir                    ; the picture follows the name
        call show_picture
        pop hl
        ld de,0
        ld c,BRIGHT + YELLOW
        call print_string
        ld hl,_labels
        call print_texts
        call place_ruby
        jr show_status
_labels:
        text 0, 15, CYAN, "RUBIES"
        text 0, 25, CYAN, "LIVES"
        db END_OF_LIST

show_status:
        ld c,BRIGHT + WHITE
        ld a,(rubies)
        ld de,22
        call _digit
        ld a,(lives)
        ld e,31
_digit: add a,'0'
        jp print_character

        include "sprites.asm"
        include "floor.asm"
        include "actors.asm"
        include "rooms.asm"
        include "pictures.asm"

        check_memory
        end start
