; The story. The keeper has no oil for the lamp; the sailor has some, and is hungry.

hero    equ cast
sailor  equ cast + CHARACTER_SIZE
keeper  equ cast + 2 * CHARACTER_SIZE
player_x equ hero + X
player_y equ hero + Y
sailor_x equ sailor + X
keeper_x equ keeper + X

; How far the story has come, which is also what the hero carries.
EMPTY_HANDED equ 0
HAS_FISH     equ 1
HAS_OIL      equ 2
OIL_GIVEN    equ 3

progress:   db 0
lamp_lit:   db 0
story_over: db 0

start_story:
        ld hl,_cast
        ld de,cast
        ld bc,CHARACTERS * CHARACTER_SIZE
        ldir
        ld hl,124 * 256 + 84
        ld (pointer_x),hl
        xor a
        ld (pointed_at),a
        ld (errand),a
        ld (busy),a
        ld (speaking),a
        ld (lamp_lit),a
        ld (story_over),a
        call set_progress
        ld hl,_tasks
        jp task_start_all
_tasks: dw pointer_task, hero_task, sailor_task, keeper_task, lamp_task
_cast:  db 40, 100,  0, 0,  HERO_BODY,   STANDING, 0, 0, BRIGHT + WHITE,  HERO
        db 112, 88,  0, 0,  SAILOR_BODY, STANDING, 1, 0, BRIGHT + GREEN,  SAILOR
        db 200, 106, 0, 0,  KEEPER_BODY, STANDING, 1, 0, BRIGHT + YELLOW, KEEPER

advance_story:
        ld hl,pickup_effect
        call start_effect
        ld a,(progress)
        inc a
set_progress:
        ld (progress),a
        ld hl,_inventory
        call word_at
        ld d,INVENTORY_ROW
        ld c,BRIGHT + MAGENTA
        jp print_centred
_inventory:
        dw _nothing, _fish, _oil, _nothing
_nothing: db "YOUR POCKETS ARE EMPTY", 0
_fish:    db "YOU HAVE A HERRING", 0
_oil:     db "YOU HAVE A CAN OF OIL", 0

hero_task:
        call task_yield
        ld a,(errand)
        or a
        jr z,hero_task
        ld ix,hero
        call walk
        ld a,(errand)
        ld (busy),a
        call run_errand
        xor a
        ld (busy),a
        ld (errand),a
        jr hero_task

run_errand:
        ld hl,_scripts - 2
        call word_at
        ld a,(progress)
        jp (hl)
_scripts:
        dw stroll, try_inn, search_barrel, try_lighthouse, talk_to_sailor, talk_to_keeper

try_inn:
        say "CLOSED UNTIL THE SHIP IS IN."
stroll: ret

try_lighthouse:
        say "LOCKED. THE KEEPER HAS THE KEY."
        ret

search_barrel:
        cp EMPTY_HANDED
        jr nz,barrel_is_empty
        call advance_story
        say "A HERRING! A RED ONE."
        ret
barrel_is_empty:
        say "ONLY THE SMELL IS LEFT."
        ret

; Turns the hero and character IY to each other, and makes IY the one who speaks. A = progress.
meet:   call face
        push iy
        pop ix
        ld iy,hero
        call face
        ld a,(progress)
        ret

talk_to_sailor:
        ld iy,sailor
        call meet
        cp HAS_FISH
        jr z,trade_fish
        jr nc,sailor_is_fed
        say "OIL? I'D SWAP IT FOR SUPPER."
        ret
trade_fish:
        ld ix,hero
        say "FANCY A HERRING?"
        ld ix,sailor
        say "DO I! HERE, TAKE THIS OIL."
        jp advance_story
sailor_is_fed:
        say "BEST SUPPER IN WEEKS."
        ret

talk_to_keeper:
        ld iy,keeper
        call meet
        cp HAS_OIL
        jr z,give_oil
        say "THE LAMP IS DRY. FIND ME OIL!"
        ret
give_oil:
        ld ix,hero
        say "WILL THIS DO?"
        ld ix,keeper
        say "OIL! STAND CLEAR!"
        jp advance_story

sailor_task:
        ld ix,sailor
        ld b,60
        call task_sleep
        walk_to 150, 84
        ld b,90
        call task_sleep
        walk_to 112, 88
        jr sailor_task

keeper_task:
        ld ix,keeper
        say "DUSK, AND NO LIGHT!"
        call pace_until_oiled
        ld (ix+NAME),HERO       ; nobody can stop him now, and he runs like a boy
        walk_to 216, FURTHEST_Y
        ld (ix+BODY),OFF_STAGE
        ld b,40
        call task_sleep
        ld a,1
        ld (lamp_lit),a
        ld hl,fanfare_effect
        call start_effect
        say "THERE SHE SHINES!"
        say "THE SHIP IS SAFE. THE END."
        ld b,75
        call task_sleep
        ld a,1
        ld (story_over),a
        ret

pace_until_oiled:
        walk_to 168, 110
        call fret
        ret z
        walk_to 200, 106
        call fret
        jr nz,pace_until_oiled
        ret

; Stands a while. Z, at once, when the keeper has the oil.
fret:   ld b,40
_frame: ld a,(progress)
        cp OIL_GIVEN
        ret z
        call task_yield
        djnz _frame
        ret

LANTERN   equ ATTRIBUTES + 1 * 32 + 27
BEAM_SIZE equ 17                ; cells

; Waits for the keeper, then throws the beam out over the sea and draws it in again.
lamp_task:
        call task_yield
        ld a,(lamp_lit)
        or a
        jr z,lamp_task
        ld hl,256 * (BRIGHT + YELLOW * PAPER) + BRIGHT + YELLOW * PAPER
        ld (LANTERN),hl
        ld (LANTERN + 32),hl
_sweep: ld hl,LANTERN
        ld bc,BEAM_SIZE * 256 + BRIGHT + YELLOW * PAPER + WHITE
_out:   dec hl
        ld (hl),c
        call task_yield
        djnz _out
        ld b,20
        call task_sleep
        ld bc,BEAM_SIZE * 256 + NIGHT_SKY
_in:    ld (hl),c
        inc hl
        call task_yield
        djnz _in
        jr _sweep
