; The scene, in the commands of common/spectrum/drawing.asm.

NIGHT_SKY equ BLUE * PAPER + WHITE
STONE     equ WHITE * PAPER

harbour:
        ; The sky. Each FADE row has the colour above as paper, and the one below as ink.
        db FADE, BOX, 0,16, 255,23
        db FADE, BOX, 0,32, 255,47
        db SOLID, DOTS, 84,3, 101,11, 122,5, 139,13, 158,2, 171,9, 196,4, 203,13, 247,6
        db NIGHT_SKY, PAINT, 0,0, 32,2
        db BLUE * PAPER + MAGENTA, PAINT, 0,2, 32,1
        db MAGENTA * PAPER, PAINT, 0,3, 32,1
        db MAGENTA * PAPER + RED, PAINT, 0,4, 32,1
        db RED * PAPER + YELLOW, PAINT, 0,5, 32,1
        db YELLOW * PAPER, PAINT, 0,6, 32,2

        ; The sun, the sea and the ship.
        db SOLID, AREA, 105,63, 106,58, 110,53, 116,50, 123,50, 129,53, 133,58, 134,63
        db BLANK, LINES, 104,58, 135,58
        db BLANK, LINES, 104,61, 135,61
        db YELLOW * PAPER + RED, PAINT, 13,6, 4,2
        db WAVES, BOX, 0,64, 255,79
        db BLUE * PAPER + CYAN, PAINT, 0,8, 32,2
        db BLUE * PAPER + YELLOW, PAINT, 13,8, 4,1
        db BLUE * PAPER + YELLOW, PAINT, 14,9, 2,1
        db SOLID, AREA, 160,60, 186,59, 182,63, 164,63
        db SOLID, AREA, 172,48, 172,58, 163,58
        db SOLID, AREA, 174,49, 183,57, 174,58

        ; The quay.
        db SOLID, LINES, 0,94, 255,94
        part 96, 85, joints
        part 144, 85, joints
        part 192, 85, joints
        part 240, 85, joints
        db BLANK, SHAPE, 0,80, 255,80, 255,84, 0,84
        db LIGHT, BOX, 0,104, 255,108
        db SOLID, LINES, 0,103, 255,103
        db STONE, PAINT, 0,10, 32,3
        db BRIGHT + STONE, PAINT, 0,13, 32,5
        part 98, 134, cobbles
        part 16, 122, cobbles
        part 150, 120, cobbles
        part 222, 130, cobbles

        ; The inn.
        db BLANK, SHAPE, 0,32, 63,32, 63,103, 0,103
        db SLATES, BOX, 0,8, 63,31
        db SOLID, BOX, 0,6, 63,8
        db SOLID, BOX, 44,0, 53,6
        db SOLID, BOX, 0,31, 63,34
        db SOLID, BOX, 0,62, 63,64
        db SOLID, BOX, 61,32, 63,103
        db SOLID, BOX, 31,32, 32,63
        db BLUE * PAPER, PAINT, 0,0, 8,1
        db RED * PAPER, PAINT, 0,1, 8,3
        db STONE, PAINT, 0,4, 8,6
        part 8, 40, window
        part 40, 40, window
        db PLANKS, SHAPE, 16,103, 16,76, 20,71, 35,71, 39,76, 39,103
        db SOLID, BOX, 34,88, 36,90
        db PANES, SHAPE, 48,72, 55,72, 55,79, 48,79
        db BRIGHT + YELLOW * PAPER, PAINT, 6,9, 1,1

        ; The barrel.
        db PLANKS, SHAPE, 74,88, 86,88, 88,94, 88,103, 86,109, 74,109, 72,103, 72,94
        db SOLID, BOX, 73,92, 87,93
        db SOLID, BOX, 73,104, 87,105
        db BLANK, SHAPE, 74,88, 77,86, 83,86, 86,88, 83,90, 77,90

        ; The lighthouse, in stripes, with its lamp dark.
        db BLANK, SHAPE, 208,32, 239,32, 239,103, 208,103
        db LIGHT, BOX, 230,33, 238,102
        db HALF, BOX, 236,33, 238,102
        db SOLID, BOX, 222,42, 225,52
        db PLANKS, SHAPE, 215,103, 215,80, 219,74, 228,74, 232,80, 232,103
        db PLANKS, BOX, 204,24, 244,29
        db SOLID, LINES, 204,24, 244,24
        db SOLID, BOX, 204,29, 244,31
        db PANES, SHAPE, 216,8, 231,8, 231,23, 216,23
        db SOLID, AREA, 213,7, 219,2, 223,0, 224,0, 228,2, 234,7
        db BLUE * PAPER, PAINT, 26,0, 4,1
        db CYAN * PAPER, PAINT, 27,1, 2,2
        db STONE, PAINT, 26,4, 4,6
        db RED * PAPER, PAINT, 26,5, 4,1
        db RED * PAPER, PAINT, 26,7, 4,2
        db 0, FINISH

window: db PANES, SHAPE, 0,0, 15,0, 15,15, 0,15
        db SOLID, LINES, 0,16, 15,16
        db BRIGHT + YELLOW * PAPER, PAINT, 0,0, 2,2
        db 0, FINISH

joints: db SOLID, LINES, 0,0, 0,8
        db SOLID, LINES, 12,10, 12,17
        db SOLID, DOTS, 2,7, 4,7, 2,5, 14,16, 14,14
        db 0, FINISH

cobbles:
        db SOLID, LINES, 1,0, 0,2, 1,3, 9,3, 11,1
        db SOLID, LINES, 14,0, 13,2, 14,3, 22,3, 24,1
        db SOLID, LINES, 7,5, 6,7, 7,8, 15,8, 17,6
        db SOLID, DOTS, 28,5, 22,7, 1,7
        db 0, FINISH
