; Wraps the compiled program for pasmo to put on a tape. MAIN is the address of its `main`.

        org $8000
        incbin "snake.bin"
        end MAIN
