; The rooms. Each has its walls' two colours, its map (see `legend`), the column and row of its
; entrance, its name, and its enemies in order, each with the column and row where it hatches.

ROOMS   equ 4
rooms:  dw courtyard, cistern, pillared_hall, sanctum

courtyard:
        db BRIGHT + RED * PAPER + YELLOW, RED * PAPER + YELLOW
        db "####@######@####"
        db "#++  ,       ,%#"
        db "#+             #"
        db "#%%   I  I   , #"
        db "#%,    ++     +G"
        db "#      ++     +G"
        db "#  ,  I  I     #"
        db "#~~~        ,  #"
        db "#~~~~  ,      %#"
        db "################"
        db 2, 2, "THE COURTYARD", 0
        db BOUNCING, 14, 2
        db BOUNCING, 22, 3
        db WANDERING, 20, 14
        db END_OF_LIST

cistern:
        db BRIGHT + BLUE * PAPER + WHITE, BLUE * PAPER + CYAN
        db "###@###@@###@###"
        db "#,    ~~~~    +G"
        db "#     ~~~~    +G"
        db "#  I   ++   I  #"
        db "#+     ++      #"
        db "#+    ~~~~     #"
        db "#  I  ~~~~  I  #"
        db "#      ++      #"
        db "#%,    ++    ,%#"
        db "################"
        db 2, 9, "THE CISTERN", 0
        db WANDERING, 24, 8
        db BOUNCING, 16, 2
        db CHASING, 26, 14
        db WANDERING, 22, 4
        db END_OF_LIST

pillared_hall:
        db BRIGHT + MAGENTA * PAPER + WHITE, MAGENTA * PAPER + BLACK
        db "##@##@####@##@##"
        db "#+             #"
        db "#+ I  I  I  I  #"
        db "#              #"
        db "#  ++++++++++  #"
        db "#  ++++++++++  #"
        db "#              #"
        db "#  I  I  I  I +G"
        db "#             +G"
        db "################"
        db 2, 3, "THE HALL OF PILLARS", 0
        db CHASING, 26, 9
        db BOUNCING, 14, 16
        db CHASING, 4, 16
        db BOUNCING, 26, 2
        db WANDERING, 15, 9
        db END_OF_LIST

sanctum:
        db BRIGHT + GREEN * PAPER + BLACK, GREEN * PAPER + BLACK
        db "#####@@##@@#####"
        db "#~~          ~~#"
        db "#~   !    !   ~#"
        db "#     ++++     #"
        db "#     +@@+    +G"
        db "#     ++++    +G"
        db "#    !    !    #"
        db "#+             #"
        db "#+    ~~~~    ~#"
        db "################"
        db 2, 15, "THE SANCTUM", 0
        db CHASING, 24, 6
        db CHASING, 8, 2
        db BOUNCING, 15, 2
        db WANDERING, 24, 14
        db CHASING, 26, 9
        db BOUNCING, 4, 6
        db END_OF_LIST

title_room:
        db BRIGHT + RED * PAPER + YELLOW, RED * PAPER + YELLOW
        db "##@####@@####@##"
        db "#%            %#"
        db "#I            I#"
        db "#I            I#"
        db "#I            I#"
        db "#I            I#"
        db "#!            !#"
        db "#%, ++++++++ ,%#"
        db "#%%~~~~~~~~~~%%#"
        db "################"
