; Sound effects. An effect is a list of pitches, one a tick and ending in 0, so that it never holds
; the game up. A larger number is a lower note. The machine's sound_pitch makes the noise.

; Starts the effect at HL in place of any other. Keeps every register.
start_effect:
        ld (effect),hl
        ret

; Call once a tick.
play_effect:
        ld hl,(effect)
        ld a,(hl)
        or a
        jp z,sound_off
        inc hl
        ld (effect),hl
        jp sound_pitch

effect:         dw no_effect
leap_effect:    db 90, 76, 64, 54, 46
no_effect:      db 0
pickup_effect:  db 48, 38, 32, 24, 24, 0
blast_effect:   db 120, 200, 140, 230, 170, 250, 0
death_effect:   db 40, 60, 50, 80, 70, 110, 100, 150, 140, 200, 190, 250, 0
fanfare_effect: db 96, 96, 76, 76, 64, 64, 48, 48, 64, 64, 48, 48, 48, 48, 0
