; What a script can make its character, IX, do. Each action yields until it is done.

SPEECH_FRAMES equ 48

speaking: db 0                  ; there is one line for words, so characters take turns

; Script words: `walk_to x, y` and `say "WORDS"`.
walk_to macro x, y
        ld de,256 * (y) + (x)
        call walk_to_point
        endm

say     macro words
        call say_inline
        db words, 0
        endm

walk_to_point:
        ld (ix+GOAL_X),e
        ld (ix+GOAL_Y),d
; Walks a step a frame to the goal, which another task may move meanwhile.
walk:   ld (ix+LEGS),STANDING
        ld a,(errand)
        cp (ix+NAME)
        jr z,_next_frame        ; the hero is coming over, so wait
        ld a,(ix+GOAL_Y)
        sub (ix+Y)
        call sign
        ld d,a
        ld a,(ix+GOAL_X)
        sub (ix+X)
        call sign
        ld e,a
        or d
        ret z
        call step
_next_frame:
        call task_yield
        jr walk

; A step of D lines down and E pixels right. The hero is young, and covers two where there is room.
step:   ld a,(ix+Y)
        add a,d
        ld (ix+Y),a
        ld a,(ticks)
        rra
        and 3
        ld (ix+LEGS),a
        ld a,e
        or a
        ret z
        rlca
        and 1
        ld (ix+FACING_LEFT),a
        call _across
        ret z
        ld a,(ix+NAME)
        cp HERO
        ret nz
_across:
        ld a,(ix+X)
        add a,e
        ld (ix+X),a
        cp (ix+GOAL_X)
        ret

; Turns to face character IY.
face:   ld a,(iy+X)
        cp (ix+X)
        sbc a,a
        and 1
        ld (ix+FACING_LEFT),a
        ret

; Says the string that follows the CALL.
say_inline:
        pop hl
        push hl
        xor a
        ld b,a
        ld c,a
        cpir
        ex (sp),hl
_turn:  ld a,(speaking)
        or a
        jr z,_speak
        call task_yield
        jr _turn
_speak: inc a
        ld (speaking),a
        ld d,SPEECH_ROW
        ld c,(ix+VOICE)
        call print_centred
        ld b,SPEECH_FRAMES
_nod:   ld a,b
        rra
        rra
        and 1
        ld (ix+NOD),a
        call task_yield
        djnz _nod
        ld d,SPEECH_ROW
        call blank_row
        xor a
        ld (speaking),a
        ret
