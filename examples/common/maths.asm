; Small sums.

; HL += A. Keeps BC and DE.
add_hl_a:
        add a,l
        ld l,a
        ret nc
        inc h
        ret

; HL = entry A of the table of words at HL. Keeps BC and DE.
word_at:
        add a,a
        call add_hl_a
        ld a,(hl)
        inc hl
        ld h,(hl)
        ld l,a
        ret

; HL += A * DE. Keeps BC.
add_product:
        srl a
        jr nc,_double
        add hl,de
_double:
        sla e
        rl d
        or a
        jr nz,add_product
        ret

; HL /= 10, with the remainder in A. Keeps BC and DE.
divide_by_ten:
        push bc
        ld b,16
        xor a
_bit:   add hl,hl
        rla
        cp 10
        jr c,_next
        sub 10
        inc l
_next:  djnz _bit
        pop bc
        ret

; Straight after SUB or CP on unsigned bytes: A = -1, 0 or 1, the sign of the difference.
sign:   ret z
        sbc a,a
        or 1
        ret

; Straight after SUB on unsigned bytes: A = the size of the difference.
distance:
        ret nc
        neg
        ret

; A = the next byte of a fixed random sequence, so that every run plays alike. Keeps the rest.
random: push hl
        push bc
        ld hl,(random_state)
        ld b,8
_step:  add hl,hl               ; a 16-bit Galois shift register
        sbc a,a
        and %00101101
        xor l
        ld l,a
        djnz _step
        ld (random_state),hl
        ld a,h
        pop bc
        pop hl
        ret
random_state:
        dw $B3A5

; Fills BC bytes from HL with A. BC is at least 2.
fill:   ld (hl),a
        ld d,h
        ld e,l
        inc de
        dec bc
        ldir
        ret
