; Stands in for game logic: about 26 * BC T-states.
think:  dec bc
        ld a,b
        or c
        jr nz,think
        ret
