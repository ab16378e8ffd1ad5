; Draws a picture from a list of line and pattern-fill commands, in the manner of SUVLEIR.
;
; A command is an argument and a verb, and then its data. Points are x, y; a list of them ends at
; the next verb, which no y can equal. Later shapes cover earlier ones.
;
;   pattern, LINES, points          lines through the points, in SOLID or BLANK
;   pattern, AREA, points           fills a polygon that each scanline crosses only once
;   pattern, SHAPE, points          the same, with an outline
;   pattern, BOX, point, point      fills from the top left to the bottom right
;   pattern, DOTS, points           single pixels
;   colour, PAINT, column, row, width, height
;   x, PART, y, address             another picture, moved by x and y
;   0, FINISH

LINES   equ 248
AREA    equ 249
SHAPE   equ 250
BOX     equ 251
DOTS    equ 252
PAINT   equ 253
PART    equ 254
FINISH  equ 255

part    macro x, y, picture
        db x, PART, y
        dw picture
        endm

        align_buffer 256
        buffer left_edges, 256  ; by line; the right edges are a page on
        buffer right_edges, 256
        buffer colours, 32 * 24

argument: db 0
origin:   dw 0

; Clears the screen and draws the picture at HL. It is black on black until its colours arrive.
show_picture:
        push hl
        call clear_screen
        ld hl,colours
        ld bc,32 * 24
        xor a
        call fill
        pop hl
        call draw_picture
        halt
        ld hl,colours
        ld de,ATTRIBUTES
        ld bc,32 * 24
        ldir
        ret

draw_picture:
        ld a,(hl)
        ld (argument),a
        inc hl
        ld a,(hl)
        inc hl
        cp FINISH
        ret z
        push hl
        sub LINES
        ld hl,_verbs
        call word_at
        ex (sp),hl
        pop iy
        call jump_iy            ; a verb leaves HL after its data
        jr draw_picture
_verbs: dw draw_lines, draw_area, draw_shape, draw_box, draw_dots, paint, draw_part

; DE = the point at HL, which moves on. No carry, and no move, if the list has ended.
next_point:
        inc hl
        ld a,(hl)
        dec hl
        cp LINES
        ret nc
        ld de,(origin)
        add a,d
        ld d,a
        ld a,(hl)
        add a,e
        ld e,a
        inc hl
        inc hl
        scf
        ret

draw_part:
        ld de,(origin)
        push de
        ld a,(argument)
        add a,e
        ld e,a
        ld a,(hl)
        add a,d
        ld d,a
        ld (origin),de
        inc hl
        push hl
        xor a
        call word_at
        call draw_picture
        pop hl
        inc hl
        inc hl
        pop de
        ld (origin),de
        ret

; A part's colours move with it by whole cells.
paint:  ld a,(origin)
        rra
        rra
        rra
        and 31
        add a,(hl)
        inc hl
        ld c,a
        ld a,(origin + 1)
        rra
        rra
        rra
        and 31
        add a,(hl)
        inc hl
        push hl
        ld hl,colours
        ld b,0
        add hl,bc
        ld de,32
        call add_product
        ex de,hl
        pop hl
        ld c,(hl)
        inc hl
        ld b,(hl)
        inc hl
        ex de,hl
_row:   push hl
        push bc
        ld a,(argument)
_cell:  ld (hl),a
        inc hl
        dec c
        jr nz,_cell
        pop bc
        pop hl
        ld a,32
        call add_hl_a
        djnz _row
        ex de,hl
        ret

draw_dots:
        call next_point
        ret nc
        call plot
        jr draw_dots

draw_box:
        call next_point
        push de
        call next_point
        ld b,d
        ld c,e
        pop de
        inc b
_line:  call fill_span
        inc d
        ld a,d
        cp b
        jr c,_line
        ret

draw_shape:
        push hl
        call draw_area
        pop hl
        ld a,SOLID
        ld (argument),a
        ld iy,plot
        jr trace_polygon

draw_area:
        push hl
        ld hl,left_edges
        ld de,255 * 256
        ld b,192
_clear: ld (hl),d
        inc h
        ld (hl),e
        dec h
        inc l
        djnz _clear
        pop hl
        ld iy,note_edge
        call trace_polygon
        push hl
        ld hl,left_edges
        ld b,192
_line:  ld d,l
        ld e,(hl)
        inc h
        ld a,(hl)
        dec h
        ld c,a
        cp e
        call nc,fill_span
        inc l
        djnz _line
        pop hl
        ret

draw_lines:
        ld iy,plot
; The trace routines call IY at each pixel DE of their way. IY keeps BC, DE and HL.
trace_points:
        call next_point
_side:  ld b,d
        ld c,e
        call next_point
        ret nc
        call trace_line
        jr _side

trace_polygon:
        push hl
        call trace_points
        ex (sp),hl
        call next_point
        pop hl

; Traces from point BC to point DE. Keeps DE and HL.
trace_line:
        push hl
        push de
        ld ix,_run
        ld a,e
        sub c
        call _measure
        ld h,a
        inc ix
        ld a,d
        sub b
        call _measure
        dec ix
        ld d,b
        ld e,c
        cp h
        jr nc,_longer
        ld a,h
_longer:
        ld b,a                  ; steps to go
        ld c,a
        srl a
        ld h,a                  ; the errors in x and y
        ld l,a
        call jump_iy
        inc b
        jr _count
_step:  ld a,h
        sub (ix+0)
        ld h,a
        jr nc,_down
        add a,c
        ld h,a
        ld a,e
        add a,(ix+2)
        ld e,a
_down:  ld a,l
        sub (ix+1)
        ld l,a
        jr nc,_visit
        add a,c
        ld l,a
        ld a,d
        add a,(ix+3)
        ld d,a
_visit: call jump_iy
_count: djnz _step
        pop de
        pop hl
        ret
; Straight after SUB: notes an axis's length, which it leaves in A, and its direction.
_measure:
        push af
        call sign
        ld (ix+2),a
        pop af
        call distance
        ld (ix+0),a
        ret
_run:   ds 4

jump_iy:
        jp (iy)

note_edge:
        push hl
        ld h,high left_edges
        ld l,d
        ld a,e
        cp (hl)
        jr nc,_right
        ld (hl),a
_right: inc h
        cp (hl)
        jr c,_done
        ld (hl),a
_done:  pop hl
        ret

plot:   push hl
        push bc
        ld a,e
        call pixels_from
        ld c,a
        srl a
        xor c
        ld c,a
        call pixel_address
        ld a,(argument)
        dec a                   ; 255 for SOLID, and 0 for BLANK
        xor (hl)
        and c
        xor (hl)
        ld (hl),a
        pop bc
        pop hl
        ret

; Fills line D from pixel E to pixel C with the pattern. Keeps BC, DE and HL.
fill_span:
        push hl
        push de
        push bc
        ld a,c
        call pixels_from
        srl a
        cpl
        push af                 ; the pixels up to C in its byte
        ld a,c
        or 7
        sub e
        rra
        rra
        rra
        and 31
        ld b,a                  ; bytes after the first
        ld a,e
        call pixels_from
        ld c,a
        ld a,(argument)
        add a,a
        add a,a
        add a,a
        xor d
        and %11111000
        xor d
        ld hl,patterns
        call add_hl_a
        ld a,(hl)
        push af
        call pixel_address
        pop de                  ; D is the pattern's line
        inc b
        jr _count
_byte:  call _blend
        inc l
        ld c,%11111111
_count: djnz _byte
        pop af
        and c
        ld c,a
        call _blend
        pop bc
        pop de
        pop hl
        ret
_blend: ld a,d
        xor (hl)
        and c
        xor (hl)
        ld (hl),a
        ret

SOLID   equ 0
BLANK   equ 1
LIGHT   equ 2
HALF    equ 3
DARK    equ 4
BRICKS  equ 5
MORTAR  equ 6
PLANKS  equ 7
WAVES   equ 8
SAND    equ 9
FADE    equ 10
SLATES  equ 11
GLYPHS  equ 12
PANES   equ 13
STRIPES equ 14

        buffer patterns, 15 * 8

; Call once, before drawing.
unpack_patterns:
        ld hl,pattern_art
        ld de,patterns
        ld iy,plain_line
        jp unpack_sheets

pattern_art:
        db 8, 8, 8
        db "######## ........ #...#... #.#.#.#. .###.### ######## ........ #...#..."
        db "######## ........ ........ .#.#.#.# ######## #....... .####### #...#..."
        db "######## ........ ..#...#. #.#.#.#. ##.###.# #....... .####### #...#..."
        db "######## ........ ........ .#.#.#.# ######## #....... .####### #...#..."
        db "######## ........ #...#... #.#.#.#. .###.### ######## ........ #...#..."
        db "######## ........ ........ .#.#.#.# ######## ....#... ####.### #...#..."
        db "######## ........ ..#...#. #.#.#.#. ##.###.# ....#... ####.### #...#..."
        db "######## ........ ........ .#.#.#.# ######## ....#... ####.### #...#..."
        db 7, 8, 8
        db "........ ........ ........ #....... ........ ######## ########"
        db ".###.... .#...... #...#... #....... .###..#. #....... ########"
        db "........ ........ ..#...#. .#.....# .#.#.### #....... ........"
        db "........ ........ #.#.#.#. ..#####. .###..#. #....... ........"
        db ".....##. ........ .#.#.#.# ....#... .#....#. #....... ########"
        db "........ .....#.. #.###.## ....#... .##..#.# #....... ########"
        db "........ ........ ###.###. ...#.#.. ........ #....... ........"
        db "........ ........ ######## ###...## ######## #....... ........"
        db 0
