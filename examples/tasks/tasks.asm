; A cooperative task manager. Each task has a stack of its own, so it can yield from any depth of
; calls and carry on from there in the next frame.

TASKS      equ 5
STACK_SIZE equ 96               ; bytes, with room for the interrupt

        buffer task_table, 2 * TASKS    ; each task's SP while it sleeps, or 0
        buffer stacks, TASKS * STACK_SIZE

manager_sp:   dw 0
current_task: dw 0              ; its entry in task_table

; Starts the TASKS routines that are listed at HL, in place of any that were running.
task_start_all:
        ld (manager_sp),sp
        ld ix,task_table
        ld iy,stacks
        ld a,TASKS
_task:  ld de,STACK_SIZE
        add iy,de
        ld sp,iy
        ld de,task_end          ; where the routine returns to
        push de
        ld e,(hl)
        inc hl
        ld d,(hl)
        inc hl
        push de                 ; as if it had yielded just before its first instruction
        push bc
        push de
        push hl
        push ix
        ex de,hl
        ld hl,0
        add hl,sp
        ld (ix+0),l
        ld (ix+1),h
        inc ix
        inc ix
        ex de,hl
        dec a
        jr nz,_task
        ld sp,(manager_sp)
        ret

; Runs each task until it yields.
task_run:
        ld hl,task_table
        ld b,TASKS
_task:  push bc
        push hl
        call task_resume
        pop hl
        pop bc
        inc hl
        inc hl
        djnz _task
        ret

task_resume:
        ld (current_task),hl
        xor a
        call word_at
        ld a,h
        or a
        ret z
        ld (manager_sp),sp
        ld sp,hl
        pop ix
        pop hl
        pop de
        pop bc
        ret

; Gives the rest of this frame back. Keeps BC, DE, HL and IX.
task_yield:
        push bc
        push de
        push hl
        push ix
        ld hl,0
        add hl,sp
        ex de,hl
task_leave:
        ld hl,(current_task)
        ld (hl),e
        inc hl
        ld (hl),d
        ld sp,(manager_sp)
        ret

task_end:
        ld de,0
        jr task_leave

; Yields for B frames.
task_sleep:
        call task_yield
        djnz task_sleep
        ret
