; XOR sprites. Drawing one a second time takes it off again, so nothing under it is saved.
;
; A sprite is off the screen for a moment as it moves. They all stay on the floor, in the lower
; half, and the update is over before the beam gets there.

SPRITES    equ 4
IMAGE_SIZE equ 16 * SPRITE_LINE

; A stamp is an image's number, x and y, and then that image shifted to suit.
STAMP_SIZE equ 3 + 16 * SHIFTED_LINE

; A sprite's record, reached through IX.
IMAGE       equ 0               ; 0 hides the sprite
X           equ 1
Y           equ 2
STEP_X      equ 3
STEP_Y      equ 4
FIRST_IMAGE equ 5
OLD_STAMP   equ 6               ; what is on the screen
NEW_STAMP   equ OLD_STAMP + STAMP_SIZE
SPRITE_SIZE equ NEW_STAMP + STAMP_SIZE

        buffer sprites, SPRITES * SPRITE_SIZE

forget_sprites:
        ld hl,sprites
        ld bc,SPRITES * SPRITE_SIZE
        xor a
        jp fill

; The slow half of an update, which does not touch the screen.
prepare_sprites:
        each_record prepare_sprite, sprites, SPRITES, SPRITE_SIZE
        ret

; The quick half. Call it straight after the interrupt.
update_sprites:
        each_record update_sprite, sprites, SPRITES, SPRITE_SIZE
        ret

prepare_sprite:
        ld a,OLD_STAMP
        call find_stamp
        ex de,hl
        ld a,NEW_STAMP
        call find_stamp
        ld bc,STAMP_SIZE
        ldir
        ld a,(ix+IMAGE)
        ld (de),a
        inc de
        ld a,(ix+X)
        ld (de),a
        inc de
        ld a,(ix+Y)
        ld (de),a
        inc de
        push de
        ld a,(ix+IMAGE)
        ld hl,images - IMAGE_SIZE
        ld de,IMAGE_SIZE
        call add_product
        pop de
        ld a,(ix+X)
        ld b,16
        jp shift_sprite

update_sprite:
        call hide_sprite
        call show_sprite
        ret

hide_sprite:
        ld a,OLD_STAMP
        jr xor_stamp
show_sprite:
        ld a,NEW_STAMP
xor_stamp:
        call find_stamp
        ld a,(hl)
        or a
        ret z
        inc hl
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push hl
        call pixel_address
        pop de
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

; HL = the stamp at offset A in sprite IX. Keeps DE.
find_stamp:
        push ix
        pop hl
        jp add_hl_a
