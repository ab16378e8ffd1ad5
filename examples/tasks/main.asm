; Last Light: an adventure scene in the SCUMM manner, for the 48K Spectrum.
;
; Everything that happens is a task (scripts.asm), written as straight-line code. The main loop
; only shows the frame that is ready, runs each task once, and builds the next frame.

        include "base.asm"
        include "spectrum/machine.asm"
        include "spectrum/shift.asm"
        include "spectrum/drawing.asm"

SPEECH_ROW    equ 19
SENTENCE_ROW  equ 21
INVENTORY_ROW equ 23

main:   call make_rotations
        call unpack_patterns
        call unpack_art
title:  ld hl,harbour
        call show_picture
        call keep_backdrop
        ld hl,_name
        ld de,SPEECH_ROW * 256 + 6
        ld bc,256 * (BRIGHT + YELLOW) + BRIGHT + WHITE
        call print_large
        ld d,INVENTORY_ROW
        ld c,CYAN
        call wait_for_start
        ld d,SPEECH_ROW
        call blank_row
        inc d
        call blank_row
        call start_story
        jr main_loop
_name:  db "LAST LIGHT", 0

main_loop:
        call read_controls
        call task_run
        call compose_frame
        call play_effect
        call wait_tick
        call copy_frame
frame_shown:
        ld a,(story_over)
        or a
        jr z,main_loop
        jr title

; Keeps D.
blank_row:
        ld hl,no_words
        ld c,BLACK
        jp print_centred
no_words:
        db 0

        include "tasks.asm"
        include "stage.asm"
        include "actions.asm"
        include "pointer.asm"
        include "scripts.asm"
        include "harbour.asm"
        include "pictures.asm"

        check_memory
        end start
