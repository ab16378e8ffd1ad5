' Catch: move the basket under the falling stars. In Boriel ZX Basic, for the 48K Spectrum.

CONST BASKET_ROW AS UBYTE = 21
CONST KEMPSTON_PORT AS UINTEGER = 31

DIM art(15) AS UBYTE => { _
    %00011000, %00011000, %11111111, %01111110, %00111100, %01111110, %01100110, %11000011, _
    %11111111, %10101011, %11010101, %10101011, %11010101, %10101011, %01111110, %00000000 }

DIM player_x AS UBYTE
DIM star_x AS UBYTE
DIM star_y AS UBYTE
DIM lives AS UBYTE
DIM score AS UINTEGER

SUB wait_frames(count AS UBYTE)
    DIM frame AS UBYTE
    FOR frame = 1 TO count
        ASM
            halt
        END ASM
    NEXT frame
END SUB

' With no interface the port floats high, which is no direction at all.
FUNCTION joystick() AS UBYTE
    DIM switches AS UBYTE
    switches = IN KEMPSTON_PORT
    IF switches > 31 THEN RETURN 0
    RETURN switches
END FUNCTION

SUB new_star()
    star_x = 2 + (star_x * 5 + 11) MOD 28
    star_y = 2
    PRINT AT 0, 1; INK 5; "SCORE "; score; AT 0, 24; "LIVES "; lives;
END SUB

' The spaces at its sides rub out the old basket, so it is never off the screen.
SUB move_basket()
    IF (INKEY$ = "o" OR joystick() = 2) AND player_x > 2 THEN player_x = player_x - 1
    IF (INKEY$ = "p" OR joystick() = 1) AND player_x < 29 THEN player_x = player_x + 1
    PRINT AT BASKET_ROW, player_x - 2; INK 4; " \B\B\B ";
END SUB

SUB drop_star()
    PRINT AT star_y, star_x; " ";
    star_y = star_y + 1
    IF star_y = BASKET_ROW THEN
        IF star_x + 1 >= player_x AND star_x <= player_x + 1 THEN
            score = score + 1
            BEEP 0.03, 24
        ELSE
            lives = lives - 1
            BEEP 0.1, -12
        END IF
        new_star()
    END IF
    PRINT AT star_y, star_x; INK 6; "\A";
END SUB

POKE UINTEGER 23675, @art(0)    ' the system variable UDG
BORDER 1: PAPER 1: INK 7: BRIGHT 0: CLS
PRINT AT 8, 8; INK 6; "\A  C A T C H  \A"

DO
    PRINT AT 12, 10; "PRESS SPACE"
    DO
        wait_frames(1)
    LOOP UNTIL INKEY$ = " " OR joystick() = 16
    CLS
    player_x = 16: star_x = 0: lives = 3: score = 0
    new_star()
    DO
main_loop:
        wait_frames(3)
        move_basket()
        drop_star()
    LOOP UNTIL lives = 0
    PRINT AT 10, 11; "GAME OVER"
LOOP
