# Rebuilds the examples' tapes and symbols. `make OUT=DIR` writes them below another folder.
OUT ?= .
PASMO = pasmo --alocal -I common -I $(<D)
COMMON = $(wildcard common/*.asm common/*/*.asm)

ASSEMBLED = fourspriter/flicker.tap fourspriter/spawn.tap fourspriter/steady.tap

.PHONY: all assembled
all: assembled
assembled: $(addprefix $(OUT)/,$(ASSEMBLED))

$(OUT)/fourspriter/flicker.tap: BUILD = 0
$(OUT)/fourspriter/spawn.tap: BUILD = 1
$(OUT)/fourspriter/steady.tap: BUILD = 2
$(OUT)/fourspriter/%.tap: fourspriter/main.asm $(wildcard fourspriter/*.asm) $(COMMON)
	@mkdir -p $(@D)
	$(PASMO) --equ BUILD=$(BUILD) --tapbas --name $* $< $@ $(@:.tap=.sym)
