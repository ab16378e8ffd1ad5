; The 48K Spectrum: memory, start-up, the interrupt, the controls and the beeper.

PROGRAM     equ $8000           ; the ULA never holds the CPU up from here on
BUFFERS     equ $C800
BUFFERS_END equ $FC00           ; the stack comes down towards this
HANDLER     equ $FDFD           ; both bytes alike, as any byte may be on the bus in IM 2
VECTORS     equ $FE00
next_buffer defl BUFFERS

ULA         equ $FE
KEMPSTON    equ $1F
SPEAKER     equ %00010000
rom_font    equ $3D00

        org PROGRAM

; Takes the machine over from BASIC, and goes on to the game's `main`.
start:  di
        ld sp,HANDLER
        ld hl,BUFFERS
        ld bc,BUFFERS_END - BUFFERS
        xor a
        out (ULA),a
        call fill
        ld hl,VECTORS
        ld bc,257
        ld a,high HANDLER
        call fill
        ld a,$C3                ; JP
        ld (HANDLER),a
        ld hl,interrupt
        ld (HANDLER + 1),hl
        ld a,high VECTORS
        ld i,a
        im 2
        ei
        call find_joystick
        call clear_screen
        call unpack_font
        jp main

interrupt:
        push af
        ld a,(frames)
        inc a
        ld (frames),a
        pop af
        ei
        ret

; With no interface the port floats, and in the border that reads as 255.
find_joystick:
        halt
        in a,(KEMPSTON)
        inc a
        ret z
        ld a,%00011111
        ld (joystick_mask),a
        ret
joystick_mask:
        db 0

; A = the controls that are held, from the keys and the joystick.
scan_controls:
        ld hl,_keys
        ld bc,5 * 256
_key:   ld a,(hl)
        inc hl
        in a,(ULA)
        and (hl)
        inc hl
        cp 1                    ; a key that is down reads 0
        rl c
        djnz _key
        in a,(KEMPSTON)
        ld hl,joystick_mask
        and (hl)
        or c
        ret
_keys:  db $7F, 1               ; half-row and bit of SPACE,
        db $FB, 1               ; Q,
        db $FD, 1               ; A,
        db $DF, 2               ; O
        db $DF, 1               ; and P

; Sounds pitch A for about 10,000 T-states, whatever the pitch.
sound_pitch:
        ld e,a
        ld d,0
        ld hl,600               ; passes of the 16 T-state loop
        xor a
_edge:  xor SPEAKER
        out (ULA),a
        ld b,e
_hold:  dec b
        jr nz,_hold
        sbc hl,de
        jr nc,_edge
sound_off:
        xor a
        out (ULA),a
        ret

        include "spectrum/screen.asm"
        include "maths.asm"
        include "pace.asm"
        include "effects.asm"
        include "art.asm"
        include "text.asm"
