; The stage: the band of the picture in which things move. A frame is built in a back buffer,
; from the backdrop and the characters, and then copied to the screen ahead of the beam.

STAGE_TOP    equ 80
STAGE_HEIGHT equ 64
STAGE_SIZE   equ 32 * STAGE_HEIGHT

BODY_HEIGHT    equ 24
LEGS_HEIGHT    equ 8
POINTER_HEIGHT equ 9
CHARACTERS     equ 3

; A character's record, reached through IX. X and Y are its top left corner on the screen.
X           equ 0
Y           equ 1
GOAL_X      equ 2
GOAL_Y      equ 3
BODY        equ 4               ; an image, or OFF_STAGE
LEGS        equ 5
FACING_LEFT equ 6
NOD         equ 7               ; 1 lowers the body by a line
VOICE       equ 8               ; the colour of its words
NAME        equ 9               ; the errand that leads to it
CHARACTER_SIZE equ 10
OFF_STAGE   equ 255

        buffer backdrop, STAGE_SIZE
        buffer back_buffer, STAGE_SIZE
        buffer stamp, BODY_HEIGHT * SHIFTED_LINE
        buffer cast, CHARACTERS * CHARACTER_SIZE
        buffer marks, 3 * (2 * CHARACTERS + 1)  ; the height and address of all that was drawn

marks_end:   dw marks
depth_order: dw cast, cast + CHARACTER_SIZE, cast + 2 * CHARACTER_SIZE

keep_backdrop:
        ld de,STAGE_TOP * 256
        call pixel_address
        ld de,backdrop
        ld a,STAGE_HEIGHT
_line:  push af
        push hl
        ld bc,32
        ldir
        pop hl
        call line_down
        pop af
        dec a
        jr nz,_line
        ld hl,backdrop
        ld bc,STAGE_SIZE
        ldir
        ret

; A line takes about 620 T-states to the beam's 224, but the beam is 32,256 from the stage.
copy_frame:
        ld de,STAGE_TOP * 256
        call pixel_address
        ld de,back_buffer
        ld bc,STAGE_SIZE
copy_line:
        push hl
        ex de,hl
        rept 32
        ldi
        endm
        ex de,hl
        pop hl
        ret po
        call line_down
        jp copy_line

compose_frame:
        call wipe_marks
        call sort_by_depth
        ld ix,(depth_order)
        call draw_character
        ld ix,(depth_order + 2)
        call draw_character
        ld ix,(depth_order + 4)
        call draw_character
        ld hl,pointer_image
        ld de,(pointer_x)
        ld b,POINTER_HEIGHT
        jp draw_sprite

; Puts the backdrop back wherever the last frame drew.
wipe_marks:
        ld hl,(marks_end)
        ld de,marks
        or a
        sbc hl,de
        ret z
        add hl,de
        dec hl
        ld d,(hl)
        dec hl
        ld e,(hl)
        dec hl
        ld a,(hl)
        ld (marks_end),hl
_line:  ld hl,backdrop - back_buffer
        add hl,de
        ldi
        ldi
        ldi
        ld hl,32 - 3
        add hl,de
        ex de,hl
        dec a
        jr nz,_line
        jr wipe_marks

; One pass of a bubble sort: the order changes slowly, so one a frame is enough.
sort_by_depth:
        ld hl,depth_order + 2
        call _pair
        ld hl,depth_order
_pair:  push hl
        pop iy
        ld e,(iy+0)
        ld d,(iy+1)
        ld l,(iy+2)
        ld h,(iy+3)
        inc de                  ; Y
        inc hl
        ld a,(de)
        cp (hl)
        ret c
        ret z
        dec de
        dec hl
        ld (iy+0),l
        ld (iy+1),h
        ld (iy+2),e
        ld (iy+3),d
        ret

draw_character:
        ld a,(ix+BODY)
        cp OFF_STAGE
        ret z
        ld hl,legs
        ld de,LEGS_HEIGHT * SPRITE_LINE
        ld a,(ix+LEGS)
        call _image
        add a,BODY_HEIGHT
        ld d,a
        ld b,LEGS_HEIGHT
        call draw_sprite
        ld hl,bodies
        ld de,BODY_HEIGHT * SPRITE_LINE
        ld a,(ix+BODY)
        call _image
        add a,(ix+NOD)
        ld d,a
        ld b,BODY_HEIGHT
        jp draw_sprite
; HL = image A of size DE from HL, the right way round; E = X and A = Y.
_image: call add_product
        ld de,MIRRORED
        ld a,(ix+FACING_LEFT)
        call add_product
        ld e,(ix+X)
        ld a,(ix+Y)
        ret

; Draws B lines of the sprite at HL in the back buffer, for pixel E of the screen's line D.
draw_sprite:
        push bc
        push de
        ld a,e
        ld de,stamp
        call shift_sprite
        pop bc
        ld a,b
        sub STAGE_TOP
        ld hl,back_buffer
        ld de,32
        call add_product
        ld a,c
        rra
        rra
        rra
        and 31
        call add_hl_a
        ex de,hl
        pop bc
        ld hl,(marks_end)
        ld (hl),b
        inc hl
        ld (hl),e
        inc hl
        ld (hl),d
        inc hl
        ld (marks_end),hl
        ld hl,stamp
blend_line:
        rept 3
        ld a,(de)
        and (hl)
        inc hl
        or (hl)
        inc hl
        ld (de),a
        inc de
        endm
        ex de,hl
        ld a,32 - 3
        call add_hl_a
        ex de,hl
        djnz blend_line
        ret
