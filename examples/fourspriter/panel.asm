; The panel under the room, and the title screen.

NAME_ROW   equ 21
STATUS_ROW equ 23

draw_panel:
        ld hl,_labels
        call print_texts
        jr update_panel
_labels:
        text STATUS_ROW, 1, CYAN, "SCORE"
        text STATUS_ROW, 14, CYAN, "FOES"
        text STATUS_ROW, 24, CYAN, "LIVES"
        db END_OF_LIST

update_panel:
        ld hl,(score)
        ld de,STATUS_ROW * 256 + 10
        ld bc,4 * 256 + BRIGHT + WHITE
        call print_number
        ld a,(enemies_left)
        ld e,19
        call _digit
        ld a,(lives)
        ld e,30
_digit: add a,'0'
        jp print_character

show_title:
        call clear_screen
        ld hl,title_room
        call draw_room
        ld hl,_first_line
        ld de,4 * 256 + 7
        ld bc,256 * (BRIGHT + YELLOW) + BRIGHT + WHITE
        call print_large
        ld hl,_second_line
        ld de,7 * 256 + 9
        ld bc,256 * (BRIGHT + RED) + BRIGHT + YELLOW
        call print_large
        ld hl,_help
        call print_texts
        ld ix,_cast
        ld b,5
_actor: push bc
        call draw_sprite
        ld bc,ROW + 1
        add ix,bc
        pop bc
        djnz _actor
        ld d,STATUS_ROW
        ld c,BRIGHT + WHITE
        jp wait_for_start
_first_line:
        db "TEMPLE OF", 0
_second_line:
        db "RETURNS", 0
_cast:  db HERO_RIGHT_IMAGE, BRIGHT + YELLOW, 8, 12
        db BOOMERANG_IMAGE, BRIGHT + CYAN, 12, 11
        db BAT_IMAGE, BRIGHT + MAGENTA, 16, 11
        db SKULL_IMAGE, BRIGHT + WHITE, 19, 12
        db SLIME_IMAGE, BRIGHT + GREEN, 22, 12
_help:  db NAME_ROW, 3, CYAN, "OPQA WALKS    SPACE THROWS", 0
        db END_OF_LIST
