; The panel under the level, with the lamp that limits the miner's time, and the title screen.

NAME_ROW    equ 17
LAMP_ROW    equ 19
STATUS_ROW  equ 21
LAMP_COLUMN equ 6
FULL_LAMP   equ 25 * 8          ; pixels of the bar; one burns in 16 ticks

lamp:   db 0
        buffer lamp_glyph, 8

draw_panel:
        ld hl,(level_name)
        ld d,NAME_ROW
        ld c,TEXT_YELLOW
        call print_centred
        ld hl,_labels
        call print_texts
        ld b,FULL_LAMP / 8
        ld de,LAMP_ROW * 256 + LAMP_COLUMN
_bar:   push bc
        ld a,%11111111
        call draw_lamp_cell
        inc e
        pop bc
        djnz _bar
        ld a,FULL_LAMP
        ld (lamp),a
        jr update_panel
_labels:
        text LAMP_ROW, 1, TEXT_CYAN, "LAMP"
        text STATUS_ROW, 1, TEXT_CYAN, "SCORE"
        text STATUS_ROW, 14, TEXT_CYAN, "KEYS"
        text STATUS_ROW, 24, TEXT_CYAN, "LIVES"
        db END_OF_LIST

add_points:
        ld hl,(score)
        call add_hl_a
        ld (score),hl
update_panel:
        ld hl,(score)
        ld de,STATUS_ROW * 256 + 10
        ld bc,4 * 256 + TEXT_WHITE
        call print_number
        ld a,(keys_left)
        ld e,19
        call _digit
        ld a,(lives)
        ld e,30
_digit: add a,'0'
        jp print_character

burn_lamp:
        ld a,(ticks)
        and 15
        ret nz
        ld hl,lamp
        dec (hl)
        call z,kill_player
        ld a,(hl)
        rra
        rra
        rra
        and 31
        add a,LAMP_COLUMN
        ld e,a
        ld d,LAMP_ROW
        ld a,(hl)
        and 7
        ld hl,_ends
        call add_hl_a
        ld a,(hl)
        jr draw_lamp_cell
_ends:  db $00, $80, $C0, $E0, $F0, $F8, $FC, $FE

; Draws the pixels A of the lamp's bar in cell DE. Keeps DE.
draw_lamp_cell:
        ld hl,lamp_glyph + 1
        ld b,5
_line:  ld (hl),a
        inc hl
        djnz _line
        ld hl,lamp_glyph
        ld c,TEXT_YELLOW
        jp put_glyph

show_title:
        ld hl,title_level
        call load_level
        ld hl,_help
        call print_texts
        ld d,22
        ld c,TEXT_WHITE
        jp wait_for_start
_help:  db 17, 2, TEXT_YELLOW, "TAKE EVERY KEY, THEN GET OUT", 0
        db 19, 2, TEXT_CYAN, "O AND P WALK     SPACE JUMPS", 0
        db END_OF_LIST
