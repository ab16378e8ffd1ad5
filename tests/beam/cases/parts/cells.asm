erase_cell:
        ld (hl),0
        inc h
        djnz erase_cell
        ret
draw_cell:
        ld (hl),126
        inc h
        djnz draw_cell
        ret
