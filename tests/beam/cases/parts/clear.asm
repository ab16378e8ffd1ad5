        ld hl,16384             ; clear the screen
        ld de,16385
        ld bc,6144
        ld (hl),0
        ldir
        ld bc,767
        ld (hl),56
        ldir
