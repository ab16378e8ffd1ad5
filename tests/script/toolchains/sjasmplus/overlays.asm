; sjasmplus --sld=overlays.sld overlays.asm
        DEVICE ZXSPECTRUM48
SLOT    EQU $9000
        ORG $8000
start:  ei
idle:   halt
        jr idle
enter:  ld de,SLOT              ; HL is the level
        ld bc,16
        ldir
        ld hl,SLOT+3            ; each level's second operand is patched
        inc (hl)
        jp SLOT
cave_code:
        DISP SLOT
cave:   xor a
        nop
        ld b,0
        ld c,1
        ret nz
        ret
        ENT
tower_code:
        DISP SLOT
tower:  xor a
        nop
        ld b,0
        ld c,2
        ret nz
        ret
        ENT
        SAVEBIN "overlays.bin",start,$-start
