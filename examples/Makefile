# Rebuilds the examples' tapes and symbols. `make OUT=DIR` writes them below another folder.
OUT ?= .
PASMO = mkdir -p $(@D) && pasmo --alocal -I common -I $(<D) $(OPTIONS)
SPECTRUM_TAPE = $(PASMO) --tapbas --name $(basename $(@F)) $< $@ $(@:.tap=.sym)
ZXBC ?= zxbc
COMMON = $(wildcard common/*.asm common/*/*.asm)

ASSEMBLED = fourspriter/flicker.tap fourspriter/spawn.tap fourspriter/steady.tap \
	tiles/tiles.tap tiles/tiles.cdt tasks/tasks.tap vectors/vectors.tap

.PHONY: all assembled compiled lint
all: assembled compiled
compiled: $(OUT)/basic/catch.tap $(OUT)/c/snake.tap
assembled: $(addprefix $(OUT)/,$(ASSEMBLED))

$(OUT)/fourspriter/flicker.tap: OPTIONS = --equ BUILD=0
$(OUT)/fourspriter/spawn.tap: OPTIONS = --equ BUILD=1
$(OUT)/fourspriter/steady.tap: OPTIONS = --equ BUILD=2
$(OUT)/fourspriter/%.tap: fourspriter/main.asm $(wildcard fourspriter/*.asm) $(COMMON)
	$(SPECTRUM_TAPE)

$(OUT)/tiles/tiles.tap: tiles/spectrum.asm $(wildcard tiles/*.asm) $(COMMON)
	$(SPECTRUM_TAPE)

# tiles.sym is the Spectrum's, so the CPC's symbols have a name of their own. pasmo's tape has no
# lead-in, and a 464 is deaf while its motor starts, so three seconds of silence go after the header.
$(OUT)/tiles/tiles.cdt: tiles/cpc.asm $(wildcard tiles/*.asm) $(COMMON)
	$(PASMO) --cdt --name TILES $< $@.raw $@.sym
	{ head -c 10 $@.raw; printf '\040\270\013'; tail -c +11 $@.raw; } > $@
	rm $@.raw

$(OUT)/tasks/tasks.tap: tasks/main.asm $(wildcard tasks/*.asm) $(COMMON)
	$(SPECTRUM_TAPE)

$(OUT)/vectors/vectors.tap: vectors/main.asm $(wildcard vectors/*.asm) $(COMMON)
	$(SPECTRUM_TAPE)

$(OUT)/basic/catch.tap: basic/catch.bas
	mkdir -p $(@D)
	$(ZXBC) --strict --explicit -O2 -f tap --BASIC --autorun -o $@ --mmap $(@:.tap=.map) $<

# With no start-up code, variables have no initial values, and IY is left to the ROM's interrupt.
$(OUT)/c/snake.tap: c/snake.c c/tape.asm
	mkdir -p $(@D)/build
	sdcc -mz80 --std-c11 --Werror --no-std-crt0 --reserve-regs-iy \
		--code-loc 0x8000 --data-loc 0xC000 -o $(@D)/build/ $<
	sdobjcopy -I ihex -O binary $(@D)/build/snake.ihx $(@D)/build/snake.bin
	grep -v '^LOAD' $(@D)/build/snake.noi > $(@:.tap=.noi)
	pasmo -I $(@D)/build --equ MAIN=$$(sed -n 's/^DEF _main //p' $(@:.tap=.noi)) \
		--tapbas --name snake c/tape.asm $@
	rm -r $(@D)/build

lint:
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,portability \
		-D__sfr='volatile unsigned char' -D__banked= '-D__at(port)=' c/snake.c
