//! Every number that a verdict rests on. A frame is 69,888 to 79,872 T-states.

use crate::common::Ticks;

// What a person sees

/// Fewer wrong pixels than this, close together, pass unnoticed. They are a Spectrum's pixels, of
/// which one late byte has eight.
pub const VISIBLE_PIXELS: u32 = 12;
/// Pixels no further apart than this, either way, belong to one thing.
pub const NEAR_PIXELS: i16 = 8;
/// What has stood this long and then gives way to something else is replaced, not redrawn.
pub const STILL_FRAMES: u32 = 50;

// Updates

/// Work between two waits is one update if it takes no more frames than this.
pub const LONGEST_UPDATE_FRAMES: u64 = 8;
/// Drawing has paused if nothing is stored for this long.
pub const PAUSE_TICKS: Ticks = 9_000;
/// A value that lasts less than this is no picture of its own. No main loop is quicker, either.
pub const BRIEF_TICKS: Ticks = 36_000;
/// Where no update holds both, pixels erased and drawn further apart than this are two pictures'.
pub const LONGEST_GAP_TICKS: Ticks = 54_000;
/// One state is the passing one if its neighbours last this many times as long.
pub const PASSING_RATIO: u64 = 2;
/// A pixel's value ends within this many changes to its byte, or is passed over.
pub const MOST_CHANGES_WITHIN: usize = 8;
/// A byte that the beam has not read this many frames after a write is not on show.
pub const LONGEST_HIDING_FRAMES: usize = 4;
/// RAM that the beam has not read for this long is no longer a screen.
pub const FORGETTING_FRAMES: u64 = 64;

// Whole sprites

/// Stars and sparks change fewer bits than this, and twinkle on purpose.
pub const SPRITE_BITS: u32 = 16;
/// Where values alone tell erasing from drawing, this many per cent of the bits must agree.
pub const AGREEING_PERCENT: u32 = 80;
/// A sprite comes back with at least this many per cent of its bits, and no more in proportion.
pub const LIKENESS_PERCENT: u32 = 66;
/// It comes back no further away than this, in a Spectrum's pixels.
pub const REACH_PIXELS: i16 = 48;
/// One that is away this many frames is blinking, and one that is away longer than that has gone.
pub const BLINK_FRAMES: u64 = 3;
pub const LONGEST_BLINK_FRAMES: u64 = 100;
/// If one in this many of its bytes still holds something, it has given way to another picture.
pub const PICTURE_SHARE: usize = 4;
/// What is erased sooner than this after it was drawn, and is never shown, was scratch space.
pub const SCRATCH_TICKS: Ticks = 18_000;

// Erasers and drawers

/// How often the screen's plain values are found again.
pub const SURVEY_FRAMES: u64 = 8;
/// A plain value fills at least one byte in this many.
pub const PLAIN_SHARE: u32 = 6;
/// A tile's value fills one in this many, and is plain beside values that are so many times rarer.
pub const TILE_SHARE: u32 = 40;
pub const TILE_RARITY: u32 = 3;
/// A writer has a role if this many times more of its changes speak for it than against it.
pub const ROLE_MAJORITY: u32 = 4;
/// Those must be one in so many of all: for changes to or from plain values, and for undoings.
pub const PLAIN_EVIDENCE_SHARE: u32 = 2;
pub const UNDOING_EVIDENCE_SHARE: u32 = 4;
/// And for the bytes that a moving sprite newly covers, which are few if it is slow.
pub const MOVING_EVIDENCE_SHARE: u32 = 32;
/// Its counts are halved here, so that old habits fade.
pub const HABIT_CHANGES: u32 = 8192;

// Changes of scene

/// A wipe is one routine storing to one byte in this many, at so many bytes of the screen a frame.
pub const WIPE_SHARE: u32 = 4;
pub const WIPE_BYTES_A_FRAME: u32 = 2048;
/// A wipe that the same routine repeats within these bounds, before and after, is how it draws.
pub const SOONEST_REWIPE_FRAMES: u64 = 7;
pub const LATEST_REWIPE_FRAMES: u64 = 25;
/// A new scene is being drawn until the program next waits, within these bounds.
pub const QUICKEST_SCENE_FRAMES: u64 = 2;
pub const SLOWEST_SCENE_FRAMES: u64 = 25;

// Racing the beam, and scrolling

/// A byte is not judged this near to two frames running in which it was raced.
pub const NEAR_RACING_FRAMES: u64 = 2;
/// A hardware scroll moves the picture no further than this in a frame, in the picture's pixels.
pub const LONGEST_SCROLL_PIXELS: i16 = 64;
