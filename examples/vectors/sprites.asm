; XOR sprites. Drawing one a second time takes it off again, so nothing under it is saved.
;
; A sprite is off the screen for a moment as it moves. They all stay on the floor, in the lower
; half, and the update is over before the beam gets there.

SPRITES    equ 4
IMAGE_SIZE equ 16 * SPRITE_LINE

; A sprite's record, reached through IX.
IMAGE       equ 0               ; 0 hides the sprite
X           equ 1
Y           equ 2
STEP_X      equ 3
STEP_Y      equ 4
FIRST_IMAGE equ 5
SHOWN_IMAGE equ 6
SHOWN_X     equ 7
SHOWN_Y     equ 8
STAMP       equ 9               ; the image as it was shifted and drawn
SPRITE_SIZE equ STAMP + 16 * SHIFTED_LINE

        buffer sprites, SPRITES * SPRITE_SIZE

forget_sprites:
        ld hl,sprites
        ld bc,SPRITES * SPRITE_SIZE
        xor a
        jp fill

update_sprites:
        each_record update_sprite, sprites, SPRITES, SPRITE_SIZE
        ret

update_sprite:
        ld a,(ix+IMAGE)
        cp (ix+SHOWN_IMAGE)
        jr nz,_changed
        ld a,(ix+X)
        cp (ix+SHOWN_X)
        jr nz,_changed
        ld a,(ix+Y)
        cp (ix+SHOWN_Y)
        ret z
_changed:
        call hide_sprite
        call show_sprite
        ret

show_sprite:
        ld a,(ix+X)
        ld (ix+SHOWN_X),a
        ld a,(ix+Y)
        ld (ix+SHOWN_Y),a
        ld a,(ix+IMAGE)
        ld (ix+SHOWN_IMAGE),a
        ld hl,images - IMAGE_SIZE
        ld de,IMAGE_SIZE
        call add_product
        call find_stamp
        ld a,(ix+X)
        ld b,16
        call shift_sprite
hide_sprite:
        ld a,(ix+SHOWN_IMAGE)
        or a
        ret z
        ld e,(ix+SHOWN_X)
        ld d,(ix+SHOWN_Y)
        call pixel_address
        call find_stamp
        ld b,16
xor_line:
        ld c,l
        rept 3
        inc de                  ; XOR has no use for the mask
        ld a,(de)
        inc de
        xor (hl)
        ld (hl),a
        inc l
        endm
        ld l,c
        call line_down
        djnz xor_line
        ret

; DE = the sprite's stamp. Keeps HL.
find_stamp:
        push ix
        ex (sp),hl
        ld de,STAMP
        add hl,de
        ex de,hl
        pop hl
        ret
