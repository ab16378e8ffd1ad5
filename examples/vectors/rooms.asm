; The rooms. Each has: where the player stands on coming back through its door; two foes (image,
; x, y and steps); its ruby's x and y, on the cell grid; its floor, as runs; its name; its picture.

rooms:  dw desert, hall, tomb

desert: db 152, 108
        db SCARAB_IMAGE, 200, 110, -2, 1
        db SCARAB_IMAGE, 60, 110, 1, 0
        db 216, 152
        db 19,WALL, 2,ONWARD, 12,WALL
        db 30,OPEN, 2,WALL
        db 30,OPEN, 2,WALL
        db 30,OPEN, 2,WALL
        db 2,OPEN, 7,WALL, 21,OPEN, 2,WALL
        db 1,OPEN, 9,WALL, 10,OPEN, 5,DEADLY, 5,OPEN, 2,WALL
        db 2,OPEN, 7,WALL, 11,OPEN, 5,DEADLY, 5,OPEN, 2,WALL
        db 30,OPEN, 2,WALL
        db 30,OPEN, 33,WALL
        db 0
        db "THE DESERT", 0
        part 0, 0, skyline
        part 20, 124, dune
        part 96, 132, dune
        part 196, 130, dune
        part 60, 178, dune
        part 180, 180, dune
        db LIGHT, AREA, 0,112, 255,112, 255,114, 215,119, 150,114, 70,117, 0,114
        db YELLOW * PAPER, PAINT, 0,14, 32,10
        ; The oasis.
        db SOLID, AREA, 17,155, 26,147, 44,144, 68,145, 82,150, 87,157, 78,165, 54,167, 28,164
        db BLANK, LINES, 34,151, 48,151
        db BLANK, LINES, 56,156, 74,156
        db BLANK, LINES, 36,160, 52,160
        db YELLOW * PAPER + BLUE, PAINT, 2,18, 9,3
        ; Quicksand.
        db HALF, AREA, 164,159, 172,153, 188,151, 204,153, 211,159, 204,166, 188,168, 172,166
        db DARK, AREA, 175,159, 182,155, 194,155, 201,159, 194,164, 182,164
        db SOLID, BOX, 183,158, 193,161
        db 0, FINISH

title_picture:
        part 0, 0, skyline
        db SOLID, BOX, 0,112, 255,113
        db HALF, BOX, 0,114, 255,116
        db LIGHT, BOX, 0,117, 255,119
        db YELLOW, PAINT, 0,14, 32,1
        db 0, FINISH

skyline:
        db SOLID, DOTS, 12,22, 60,19, 76,44, 98,27, 117,52, 131,21, 190,24, 203,50, 247,62, 251,19
        db SOLID, AREA, 220,24, 227,22, 234,25, 237,32, 234,39, 227,42, 220,39, 217,32
        db BLANK, AREA, 215,22, 222,21, 228,24, 230,30, 227,36, 220,38, 214,34
        db HALF, AREA, 64,111, 92,76, 104,111
        db LIGHT, AREA, 92,76, 124,111, 104,111
        db MORTAR, SHAPE, 96,111, 168,28, 204,111
        db LIGHT, SHAPE, 168,28, 248,111, 204,111
        db SOLID, AREA, 168,28, 174,43, 155,43
        db SOLID, BOX, 148,83, 171,111
        db BLANK, BOX, 152,88, 167,111
        db BLUE * PAPER + YELLOW, PAINT, 0,2, 32,12
        db BLACK, PAINT, 19,11, 2,3
        part 8, 48, palm
        db 0, FINISH

dune:   db SAND, AREA, 0,6, 14,1, 24,0, 44,6, 30,9
        db SOLID, LINES, 0,6, 14,1, 24,0, 34,3
        db 0, FINISH

palm:   db STRIPES, SHAPE, 16,63, 18,40, 22,18, 25,18, 23,40, 23,63
        db SOLID, AREA, 23,16, 14,10, 5,12, 0,21, 9,16
        db SOLID, AREA, 24,16, 33,9, 42,11, 47,20, 38,15
        db SOLID, AREA, 23,16, 19,6, 9,1, 15,9
        db SOLID, AREA, 24,16, 27,5, 37,0, 31,8
        db SOLID, AREA, 23,16, 13,19, 8,31, 16,23
        db SOLID, AREA, 24,16, 34,19, 39,31, 31,23
        db BLUE * PAPER + GREEN, PAINT, 0,0, 6,4
        db 0, FINISH

hall:   db 120, 108
        db SNAKE_IMAGE, 60, 112, 2, 0
        db SCARAB_IMAGE, 200, 150, -1, -1
        db 32, 144
        db 15,WALL, 2,ONWARD, 19,WALL
        db 24,OPEN, 7,WALL
        db 26,OPEN, 6,WALL
        db 7,OPEN, 12,DEADLY, 7,OPEN, 5,WALL
        db 8,OPEN, 12,DEADLY, 8,OPEN, 4,WALL
        db 8,OPEN, 12,DEADLY, 8,OPEN, 3,WALL
        db 30,OPEN, 2,WALL
        db 30,OPEN, 2,WALL
        db 30,OPEN, 14,WALL, 6,BACK, 13,WALL
        db 0
        db "THE HALL", 0
        db CYAN * PAPER, PAINT, 0,2, 32,22
        part 0, 0, chamber
        db BLUE * PAPER, PAINT, 4,4, 24,10
        part 48, 32, column
        part 80, 32, column
        part 160, 32, column
        part 192, 32, column
        db GLYPHS, SHAPE, 112,64, 143,64, 143,111, 112,111
        db SOLID, BOX, 119,79, 136,111
        db YELLOW * PAPER, PAINT, 14,8, 4,6
        ; The pit.
        db SOLID, SHAPE, 84,136, 171,136, 177,159, 78,159
        db MORTAR, AREA, 85,137, 170,137, 170,143, 85,143
        db 0, FINISH

tomb:   db 0, 0
        db MUMMY_IMAGE, 40, 120, 1, 1
        db MUMMY_IMAGE, 200, 108, -2, 1
        db 120, 112
        db 36,WALL
        db 24,OPEN, 7,WALL
        db 26,OPEN, 6,WALL
        db 26,OPEN, 5,WALL
        db 9,OPEN, 10,WALL, 9,OPEN, 4,WALL
        db 9,OPEN, 10,WALL, 9,OPEN, 3,WALL
        db 30,OPEN, 2,WALL
        db 30,OPEN, 2,WALL
        db 30,OPEN, 14,WALL, 6,BACK, 13,WALL
        db 0
        db "THE TOMB", 0
        db WHITE * PAPER, PAINT, 0,2, 32,22
        part 0, 0, chamber
        db RED * PAPER, PAINT, 4,4, 24,10
        db GLYPHS, SHAPE, 32,96, 223,96, 223,111, 32,111
        db GREEN * PAPER, PAINT, 4,12, 24,2
        part 48, 32, column
        part 192, 32, column
        ; The king's mask.
        db SOLID, BOX, 96,40, 159,95
        db STRIPES, AREA, 116,42, 139,42, 150,52, 157,78, 146,92, 109,92, 98,78, 105,52
        db SOLID, AREA, 112,53, 143,53, 144,72, 137,86, 118,86, 111,72
        db BLANK, AREA, 114,55, 141,55, 141,72, 135,83, 120,83, 114,72
        db SOLID, AREA, 116,63, 120,61, 125,63, 120,65
        db SOLID, AREA, 130,63, 135,61, 139,63, 135,65
        db SOLID, LINES, 127,65, 125,73, 130,73
        db SOLID, BOX, 123,77, 132,78
        db HALF, SHAPE, 125,84, 130,84, 131,94, 124,94
        db BRIGHT + YELLOW * PAPER, PAINT, 12,5, 8,7
        ; The sarcophagus.
        db GLYPHS, SHAPE, 88,144, 167,144, 167,159, 88,159
        db LIGHT, SHAPE, 92,136, 163,136, 167,144, 88,144
        db YELLOW * PAPER, PAINT, 11,18, 10,2
        db 0, FINISH

; Walls, ceiling and floor, seen from the front.
chamber:
        db DARK, SHAPE, 0,16, 255,16, 223,32, 32,32
        db HALF, SHAPE, 0,16, 32,32, 32,111, 0,175
        db HALF, SHAPE, 255,16, 223,32, 223,111, 255,175
        db BRICKS, SHAPE, 32,32, 223,32, 223,111, 32,111
        db LIGHT, AREA, 32,112, 223,112, 225,116, 30,116
        db MORTAR, BOX, 0,184, 103,191
        db MORTAR, BOX, 152,184, 255,191
        db SOLID, LINES, 108,187, 147,187
        db SOLID, LINES, 106,190, 149,190
        db 0, FINISH

column: db BLANK, SHAPE, 0,0, 15,0, 15,79, 0,79
        db PLANKS, BOX, 1,12, 14,71
        db HALF, BOX, 12,12, 14,71
        db STRIPES, BOX, 0,4, 15,11
        db SOLID, LINES, 0,72, 15,72
        db BRIGHT + WHITE * PAPER, PAINT, 0,0, 2,10
        db 0, FINISH
