; The pointer: OPQA moves it, and SPACE sends the hero on the errand that it is over.

NO_ERRAND  equ 0
STROLL     equ 1
INN        equ 2
BARREL     equ 3
LIGHTHOUSE equ 4
SAILOR     equ 5
KEEPER     equ 6
HERO       equ 7                ; a name that no errand has

POINTER_SPEED equ 4
POINTER_TIP   equ 4             ; the middle of the cross, from its corner
FURTHEST_Y    equ STAGE_TOP + 4
RIGHTMOST_X   equ 232
TALKING_GAP   equ 20

pointer_x:  db 0
pointer_y:  db 0
pointed_at: db 0
errand:     db NO_ERRAND
busy:       db 0                ; the hero has arrived, and takes no orders

sentences:
        dw no_words, _stroll, _inn, _barrel, _lighthouse, _sailor, _keeper
_stroll:     db "WALK HERE", 0
_inn:        db "OPEN THE INN", 0
_barrel:     db "SEARCH THE BARREL", 0
_lighthouse: db "OPEN THE LIGHTHOUSE", 0
_sailor:     db "TALK TO THE SAILOR", 0
_keeper:     db "TALK TO THE KEEPER", 0

; Each has its left edge, its width and its errand. The hero stands just left of it.
hotspots:
        db 16, 24, INN
        db 72, 16, BARREL
        db 212, 24, LIGHTHOUSE
        db END_OF_LIST
HOTSPOTS_BOTTOM equ 108

pointer_task:
        call move_pointer
        call find_target
        push de
        ld hl,pointed_at
        cp (hl)
        ld (hl),a
        call nz,show_sentence
        pop de
        ld a,(new_controls)
        bit FIRE,a
        call nz,give_order
        call task_yield
        jr pointer_task

move_pointer:
        call held_direction
        ld hl,pointer_x
        ld a,e
        add a,a
        add a,a                 ; POINTER_SPEED
        add a,(hl)
        cp RIGHTMOST_X + 1
        jr nc,_down
        ld (hl),a
_down:  inc hl
        ld a,d
        add a,a
        add a,(hl)
        cp STAGE_TOP
        ret c
        cp STAGE_TOP + STAGE_HEIGHT - POINTER_HEIGHT + 1
        ret nc
        ld (hl),a
        ret

; A = the errand under the pointer, and DE = where the hero stands for it.
find_target:
        ld hl,(pointer_x)
        ld bc,POINTER_TIP * 256 + POINTER_TIP
        add hl,bc
        ld b,h
        ld c,l
        ld iy,sailor
        call over_character
        ret c
        ld iy,keeper
        call over_character
        ret c
        ld a,b
        cp HOTSPOTS_BOTTOM
        jr nc,_ground
        ld hl,hotspots
_spot:  ld a,(hl)
        cp END_OF_LIST
        jr z,_ground
        ld e,a
        ld a,c
        sub e
        inc hl
        cp (hl)
        inc hl
        ld a,(hl)
        inc hl
        jr nc,_spot
        ld d,a
        ld a,e
        sub 12
        ld e,a
        ld a,d
        ld d,FURTHEST_Y
        ret
_ground:
        ld a,(pointer_x)
        ld e,a
        ld a,b
        sub BODY_HEIGHT + LEGS_HEIGHT - POINTER_TIP - 1
        cp FURTHEST_Y
        jr nc,_placed
        ld a,FURTHEST_Y
_placed:
        ld d,a
        ld a,STROLL
        ret

; Carry, and the results of find_target, if point BC is on character IY.
over_character:
        ld a,(iy+BODY)
        cp OFF_STAGE
        ret z
        ld a,c
        sub (iy+X)
        cp 16
        ret nc
        ld a,b
        sub (iy+Y)
        cp BODY_HEIGHT + LEGS_HEIGHT
        ret nc
        ld d,(iy+Y)
        ld a,(iy+X)
        sub TALKING_GAP
        ld e,a
        ld a,(iy+NAME)
        scf
        ret

show_sentence:
        ld hl,sentences
        call word_at
        ld d,SENTENCE_ROW
        ld c,CYAN
        jp print_centred

give_order:
        ld a,(busy)
        or a
        ret nz
        ld (hero + GOAL_X),de
        ld a,(pointed_at)
        ld (errand),a
        ret
