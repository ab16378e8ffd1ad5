; The Amstrad CPC 464, without its firmware: memory, start-up, the interrupt and the controls.

PROGRAM     equ $4000           ; above the lower ROM, which `start` reads
BUFFERS     equ $9000
BUFFERS_END equ $BE00           ; the stack comes down towards this
STACK       equ $C000
HANDLER     equ $0038
next_buffer defl BUFFERS

GATE_ARRAY  equ $7F
PPI_A       equ $F4             ; the AY's data
PPI_B       equ $F5             ; bit 0 is VSYNC
PPI_C       equ $F6             ; the AY's control lines, and the keyboard's row
PPI_CONTROL equ $F7

MODE_0      equ %10001100       ; with both ROMs off
MODE_1      equ %10001101
LOWER_ROM   equ %10001001
ROM_GLYPHS  equ $3800

        buffer rom_font, 96 * 8

        org PROGRAM

; Takes the machine over from the firmware, and goes on to the game's `main`.
start:  di
        ld sp,STACK
        ld hl,BUFFERS
        ld bc,BUFFERS_END - BUFFERS
        xor a
        call fill
        ld bc,GATE_ARRAY * 256 + LOWER_ROM
        out (c),c
        ld hl,ROM_GLYPHS + ' ' * 8
        ld de,rom_font
        ld bc,96 * 8
        ldir
        ld bc,GATE_ARRAY * 256 + MODE_0
        out (c),c
        ld a,$C3                ; JP
        ld (HANDLER),a
        ld hl,interrupt
        ld (HANDLER + 1),hl
        call clear_screen
        call shape_screen
        im 1
        ei
        call unpack_font
        jp main

; There are six interrupts a frame. The one in VSYNC starts it, in mode 0; the fourth after that
; comes in row 16, and gives the text below it the finer pixels of mode 1.
interrupt:
        push af
        push bc
        push hl
        ld hl,_since_vsync
        inc (hl)
        ld b,PPI_B
        in a,(c)
        rra
        jr c,_new_frame
        ld a,(hl)
        cp 4
        jr nz,_done
        ld bc,GATE_ARRAY * 256 + MODE_1
        out (c),c
        jr _done
_new_frame:
        ld (hl),0
        ld bc,GATE_ARRAY * 256 + MODE_0
        out (c),c
        ld hl,frames
        inc (hl)
        push de
        call scan_keyboard      ; the keys are read through the AY, so only this routine uses it
        call play_music
        pop de
_done:  pop hl
        pop bc
        pop af
        ei
        ret
_since_vsync:
        db 0

; A = the controls that are held, from the keys and the joystick.
scan_controls:
        ld a,(held_keys)
        ret
held_keys:
        db 0

scan_keyboard:
        ld a,AY_KEYBOARD
        call select_ay
        ld bc,PPI_CONTROL * 256 + %10010010     ; port A in
        out (c),c
        ld hl,_keys
        ld de,10 * 256
_key:   ld a,(hl)
        inc hl
        or AY_READ
        ld b,PPI_C
        out (c),a
        ld b,PPI_A
        in a,(c)
        cpl
        and (hl)
        inc hl
        jr z,_up
        ld a,e
        or (hl)
        ld e,a
_up:    inc hl
        dec d
        jr nz,_key
        ld bc,PPI_CONTROL * 256 + %10000010     ; port A out
        out (c),c
        ld a,e
        ld (held_keys),a
        ret
; The row and bits of each key, then of the joystick's switch for the same control.
_keys:  db 3, %00001000, 1 << RIGHT,  9, %00001000, 1 << RIGHT  ; P
        db 4, %00000100, 1 << LEFT,   9, %00000100, 1 << LEFT   ; O
        db 8, %00100000, 1 << DOWN,   9, %00000010, 1 << DOWN   ; A
        db 8, %00001000, 1 << UP,     9, %00000001, 1 << UP     ; Q
        db 5, %10000000, 1 << FIRE,   9, %00110000, 1 << FIRE   ; SPACE

        include "cpc/screen.asm"
        include "cpc/sound.asm"
        include "maths.asm"
        include "pace.asm"
        include "effects.asm"
        include "art.asm"
        include "text.asm"
