; The levels. Each has its theme, its map, the miner's x and y, its guardians and its name.
;
;   # wall      = floor     ~ crumbling floor   < > belts   ^ v deadly
;   * key       []{} door   . | : scenery
;
; A guardian is its image, x, y, colour on the Spectrum, speed, and the two ends of its patrol,
; which it must land on exactly. Spiders go up and down, and the others across.

LEVELS  equ 3
levels: dw pit_head, ice_seam, crystal_deep

pit_head:
        db 0
        db "################################"
        db "#      |   v       |         * #"
        db "# *    |   .    *  |  ::       #"
        db "#      |           | ::::  .   #"
        db "#   .  |           |  :        #"
        db "#=========~~~~====~~~~==  =====#"
        db "#     ::                       #"
        db "#=== ::::     .         .      #"
        db "#      :            ^   ::     #"
        db "#=====  <<<<<<<<<<=========    #"
        db "#                             *#"
        db "#   ::      .     ::       ====#"
        db "#  ::::          ::::          #"
        db "#    :   ======~~~~###====   []#"
        db "#                ^^###       {}#"
        db "################################"
        db 16, 104
        db CART_IMAGE, 80, 24, CART_COLOUR, 1, 64, 150
        db BAT_IMAGE, 100, 56, BAT_COLOUR, -1, 56, 120
        db END_OF_LIST
        db "THE PIT HEAD", 0

ice_seam:
        db 1
        db "################################"
        db "#      *       ##    v  |     *#"
        db "#[]     .      ##    .  |      #"
        db "#{}   ::             :: |      #"
        db "#====  :::          ::::       #"
        db "#     ~~~~  ===  *   :   ~~~===#"
        db "#  .                           #"
        db "#        ::    >>>>>>>>=       #"
        db "# *     ::::               .   #"
        db "#        :                =====#"
        db "#====  ~~~~~   .               #"
        db "#             ====  ~~~====   *#"
        db "#  ::                     ::   #"
        db "# ::::   ====     .      ::::  #"
        db "#              ^^     ^        #"
        db "################################"
        db 16, 104
        db SPIDER_IMAGE, 144, 64, SPIDER_COLOUR, 1, 64, 102
        db GHOST_IMAGE, 180, 40, GHOST_COLOUR, -1, 112, 184
        db BAT_IMAGE, 40, 56, BAT_COLOUR, 2, 8, 96
        db END_OF_LIST
        db "THE ICE SEAM", 0

crystal_deep:
        db 2
        db "################################"
        db "#   |         *    v       |  *#"
        db "#   |  .           ::      |   #"
        db "#   |             ::::   .     #"
        db "#=====  ~~~ ====   :           #"
        db "#                 <<<<<<<  ~~==#"
        db "#*   ::       .               =#"
        db "#   ::::             .  ::     #"
        db "#==  :    ###  *       ::::  ==#"
        db "#         ###           :      #"
        db "#  >>>>>>>###~~~~~  ======~~   #"
        db "#                            * #"
        db "#==    .    ::        .        #"
        db "#     ====  :::  ===     ==  []#"
        db "#          ^^^^      ^^      {}#"
        db "################################"
        db 16, 16
        db SPIDER_IMAGE, 200, 16, SPIDER_COLOUR, 1, 12, 60
        db GHOST_IMAGE, 120, 64, GHOST_COLOUR, 1, 104, 184
        db CART_IMAGE, 40, 104, CART_COLOUR, 1, 8, 72
        db END_OF_LIST
        db "THE CRYSTAL DEEP", 0

title_level:
        db 0
        db " .  ####  ##### ##### ####   .  "
        db "    ## ## ##    ##    ## ##     "
        db " *  ## ## ####  ####  ####    * "
        db "    ## ## ##    ##    ##    .   "
        db "  . ####  ##### ##### ##        "
        db "                                "
        db " ::  ## ## ##### ## ##  ####  | "
        db ":::: ####  ##    ## ## ##     | "
        db " :   ###   ####   ###   ###   | "
        db "     ####  ##     ##      ##  | "
        db "  .  ## ## #####  ##   ####   * "
        db "                                "
        db "           *    .     ::        "
        db "                     ::::    [] "
        db "         ^^                  {} "
        db "=======~~~~~==>>>>>>>==========="
        db 24, 104
        db CART_IMAGE, 128, 104, CART_COLOUR, 0, 0, 0
        db BAT_IMAGE, 168, 94, BAT_COLOUR, 0, 0, 0
        db GHOST_IMAGE, 204, 102, GHOST_COLOUR, 0, 0, 0
        db END_OF_LIST
