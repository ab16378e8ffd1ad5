; Names and macros that every example uses. Include this first; it makes no code.
;
; Throughout the examples a cell is a place on the 32 x 24 character grid, passed with its row in
; D and its column in E. A routine may change any register that its comment does not say it keeps.

; The bits of `controls`, in the order of a Kempston joystick.
RIGHT   equ 0
LEFT    equ 1
DOWN    equ 2
UP      equ 3
FIRE    equ 4

END_OF_LIST equ 255

; Names some memory above the program, which need not be on the tape. It starts as zeros.
buffer  macro name, size
name    equ next_buffer
next_buffer defl next_buffer + (size)
        endm

; Starts the next buffer at a multiple of some size.
align_buffer macro size
next_buffer defl (next_buffer + size - 1) / size * size
        endm

; Stops the build if the program or its buffers have outgrown their room.
check_memory macro
        if $ > BUFFERS || next_buffer > BUFFERS_END || next_buffer < BUFFERS
        .error The program does not fit in memory
        endif
        endm

; An entry for print_text.
text    macro row, column, colour, string
        db row, column, colour, string, 0
        endm

; Calls a routine with IX at each of some records in turn.
each_record macro routine, first, count, size
        local again
        ld ix,first
        ld b,count
again:  push bc
        call routine
        ld bc,size
        add ix,bc
        pop bc
        djnz again
        endm
