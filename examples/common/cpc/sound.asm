; The AY: a tune on channel A, its bass on B, and effects on C.
;
; The game supplies `tune`: bars of a bass note and eight steps, each a note or HOLD, ending in 0.

AY_TONE_A   equ 0
AY_TONE_B   equ 2
AY_TONE_C   equ 4
AY_MIXER    equ 7
AY_VOLUME_A equ 8
AY_VOLUME_B equ 9
AY_VOLUME_C equ 10
AY_KEYBOARD equ 14

AY_READ     equ %01000000
AY_WRITE    equ %10000000
AY_SELECT   equ %11000000
TONES_ONLY  equ %00111000

FRAMES_PER_STEP equ 9
HOLD        equ 0

; A note is its period: 62,500 over its frequency in hertz.
E2      equ 758
F2      equ 716
G2      equ 638
A2      equ 568
C3      equ 478
D3      equ 426
E4      equ 190
F4      equ 179
G4      equ 159
GS4     equ 150
A4      equ 142
B4      equ 127
C5      equ 119
D5      equ 106
E5      equ 95
F5      equ 89
G5      equ 80
A5      equ 71

tune_place:   dw tune
tune_step:    db 0
step_frames:  db 1
bass_note:    dw 0
tune_volume:  db 0
effect_pitch: db 0

sound_off:
        xor a
sound_pitch:
        ld (effect_pitch),a
        ret

; Call once a frame.
play_music:
        ld a,AY_MIXER
        ld e,TONES_ONLY
        call write_ay
        ld hl,step_frames
        dec (hl)
        call z,next_step
        ld a,(step_frames)
        add a,3
        ld e,a
        ld a,AY_VOLUME_B
        call write_ay
        ld hl,tune_volume       ; in half steps, so that a note dies away slowly
        ld e,(hl)
        srl e
        jr z,_faded
        dec (hl)
_faded: ld a,AY_VOLUME_A
        call write_ay
        ld a,(effect_pitch)
        ld e,a
        or a
        jr z,_volume
        ld l,a
        ld h,0
        add hl,hl
        ex de,hl
        ld a,AY_TONE_C
        call write_period
        ld e,14
_volume:
        ld a,AY_VOLUME_C
        jr write_ay

next_step:
        ld (hl),FRAMES_PER_STEP
        ld hl,(tune_place)
        ld a,(tune_step)
        and 7
        jr nz,_in_bar
        call next_note
        jr nz,_bar
        ld hl,tune
        call next_note
_bar:   ld (bass_note),de
_in_bar:
        call next_note
        ld (tune_place),hl
        jr z,_bass
        ld a,AY_TONE_A
        call write_period
        ld a,2 * 13
        ld (tune_volume),a
_bass:  ld de,(bass_note)
        ld hl,tune_step
        inc (hl)
        bit 0,(hl)
        jr nz,_on_beat
        srl d                   ; an octave up
        rr e
_on_beat:
        ld a,AY_TONE_B
; Writes DE to register A and the next. Keeps HL.
write_period:
        push af
        call write_ay
        pop af
        inc a
        ld e,d
; Writes E to register A. Keeps DE and HL.
write_ay:
        call select_ay
        ld b,PPI_A
        out (c),e
        ld a,AY_WRITE
        jr strobe_ay

select_ay:
        ld b,PPI_A
        out (c),a
        ld a,AY_SELECT
strobe_ay:
        ld bc,PPI_C * 256
        out (c),a
        out (c),c
        ret

; DE = the note at HL, which moves on. Z if it is 0.
next_note:
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ld a,d
        or e
        ret
