; The games' clock and controls. They all think 25 times a second: a tick is two frames.

FRAMES_PER_TICK equ 2

frames:       db 0              ; counted by the machine's interrupt
tick_frame:   db 0              ; the frame in which this tick began
ticks:        dw 0
controls:     db 0              ; what is held
new_controls: db 0              ; what has been pressed since the last reading

; Sleeps until the interrupt that starts the next tick.
wait_tick:
        halt
        ld hl,tick_frame
        ld a,(frames)
        ld b,a
        sub (hl)
        cp FRAMES_PER_TICK
        jr c,wait_tick
        ld (hl),b
        ld hl,(ticks)
        inc hl
        ld (ticks),hl
        ret

; Lets B ticks pass, with sound.
pause:  push bc
        call wait_tick
        call play_effect
        pop bc
        djnz pause
        ret

read_controls:
        call scan_controls
        ld hl,controls
        ld b,a
        xor (hl)
        and b
        ld (new_controls),a
        ld (hl),b
        ret

; E = -1, 0 or 1 for left and right, and D for up and down. Z if both are 0.
held_direction:
        ld de,0
        ld a,(controls)
        rra
        jr nc,_left
        inc e
_left:  rra
        jr nc,_down
        dec e
_down:  rra
        jr nc,_up
        inc d
_up:    rra
        jr nc,_done
        dec d
_done:  ld a,d
        or e
        ret
