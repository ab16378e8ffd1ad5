; Calls the routine at DE for each cell of the four 16x16 sprites.
each:   ld (vector+1),de
        ld hl,sprites
        ld b,4
next:   push bc
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        ex de,hl
        call cell
        inc l
        call cell
        ld bc,31
        add hl,bc
        call cell
        inc l
        call cell
        ex de,hl
        pop bc
        djnz next
        ret
cell:   push hl
        ld b,8
vector: call 0
        pop hl
        ret
