/* Snake: eat the apples, and keep off the walls and your tail. For sdcc and the 48K Spectrum. */

#include <stdbool.h>
#include <stdint.h>

#define BITMAP ((uint8_t *)0x4000)
#define ATTRIBUTES ((uint8_t *)0x5800)
#define ROM_FONT ((const uint8_t *)0x3C00)

/* A cell's colour says what is in it. */
enum { EMPTY = 0x00, WALL = 0x0D, SNAKE = 0x44, APPLE = 0x42, WORDS = 0x47 };
enum { COLUMNS = 32, CELLS = 32 * 24, FRAMES_PER_STEP = 6 };
/* The switches of a Kempston joystick. */
enum { RIGHT = 1, LEFT = 2, DOWN = 4, UP = 8, FIRE = 16 };

__sfr __at(0x1F) kempston;
__sfr __at(0xFE) border;
__sfr __banked __at(0xDFFE) keys_p_to_y;
__sfr __banked __at(0xFDFE) keys_a_to_g;
__sfr __banked __at(0xFBFE) keys_q_to_t;
__sfr __banked __at(0x7FFE) keys_space_to_b;

static const uint8_t brick[8] = {0xFF, 0x80, 0x80, 0x80, 0xFF, 0x08, 0x08, 0x08};
static const uint8_t scale[8] = {0x3C, 0x7E, 0xE7, 0xDB, 0xDB, 0xE7, 0x7E, 0x3C};
static const uint8_t fruit[8] = {0x0C, 0x10, 0x6E, 0xDF, 0xBF, 0xFF, 0x7E, 0x34};

/* These are not static, so that they reach the symbol file. */
uint16_t head;
uint16_t apple;
uint8_t length;
int8_t heading;

/* A ring of the cells that the head has been in. */
static uint16_t trail[256];
static uint8_t newest;

void draw(uint16_t cell, const uint8_t *glyph, uint8_t colour) {
    uint8_t *line = BITMAP + ((cell & 0x300) << 3) + (cell & 0xFF);
    for (uint8_t row = 0; row < 8; row++, line += 256) {
        *line = glyph[row];
    }
    ATTRIBUTES[cell] = colour;
}

static void print(uint16_t cell, const char *words) {
    while (*words) {
        draw(cell++, ROM_FONT + 8 * *words++, WORDS);
    }
}

/* Sleeps until the next frame. There, in the border, a missing joystick reads as 255. */
uint8_t next_controls(void) {
    __asm__("halt");
    uint8_t held = kempston;
    if (held == 0xFF) held = 0;
    if (!(keys_p_to_y & 1)) held |= RIGHT;
    if (!(keys_p_to_y & 2)) held |= LEFT;
    if (!(keys_a_to_g & 1)) held |= DOWN;
    if (!(keys_q_to_t & 1)) held |= UP;
    if (!(keys_space_to_b & 1)) held |= FIRE;
    return held;
}

static void place_apple(void) {
    while (ATTRIBUTES[apple] != EMPTY) {
        apple = (apple + 205) % CELLS;
    }
    draw(apple, fruit, APPLE);
}

static void new_game(void) {
    for (uint16_t cell = 0; cell < CELLS; cell++) {
        bool edge = cell < COLUMNS || cell >= CELLS - COLUMNS || (cell + 1) % COLUMNS < 2;
        draw(cell, brick, edge ? WALL : EMPTY);
    }
    head = 12 * COLUMNS + 4;
    apple = head + 12;
    heading = 1;
    length = 4;
    for (newest = 0; newest < length; newest++) {
        trail[newest] = ++head;
        draw(head, scale, SNAKE);
    }
    newest--;
    place_apple();
}

void steer(void) {
    int8_t wanted = heading;
    for (uint8_t frame = 0; frame < FRAMES_PER_STEP; frame++) {
        uint8_t held = next_controls();
        if (held & RIGHT) wanted = 1;
        if (held & LEFT) wanted = -1;
        if (held & DOWN) wanted = COLUMNS;
        if (held & UP) wanted = -COLUMNS;
    }
    if (wanted != -heading) heading = wanted;
}

/* False if the snake has hit something. */
bool advance(void) {
    uint8_t ahead = ATTRIBUTES[head + heading];
    if (ahead != EMPTY && ahead != APPLE) return false;
    head += heading;
    trail[++newest] = head;
    draw(head, scale, SNAKE);
    if (ahead == APPLE) place_apple();
    if (ahead == APPLE && length < UINT8_MAX) {
        length++;
    } else {
        ATTRIBUTES[trail[(uint8_t)(newest - length)]] = EMPTY;
    }
    return true;
}

void main(void) {
    border = 0;
    new_game();
    print(6 * COLUMNS + 11, "S N A K E");
    for (;;) {
        print(17 * COLUMNS + 10, "PRESS SPACE");
        while (!(next_controls() & FIRE)) {
        }
        new_game();
        do {
            steer();
        } while (advance());
        print(6 * COLUMNS + 11, "GAME OVER");
    }
}
