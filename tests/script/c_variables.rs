//! C's variables, by the types that sdcc records.

use beamstep::debug::expr::Expr;
use beamstep::debug::symbols::StackFrame;
use beamstep::script::{Session, Transcript};
use beamstep::setup::Options;

use crate::common::Folder;
use crate::toolchains::{START_C, compile};

const GAME: &str = r#"typedef struct { unsigned char x, y; signed char dx; unsigned int hp; } Enemy;
struct node { struct node *next; char name[6]; unsigned low : 3; signed high : 4; };
Enemy enemies[4]; struct node head; unsigned char grid[3][5]; long score; float speed;
static int count;
int sum(int n, int k, int more);
void main(void) {
    enemies[2].dx = -3; enemies[2].hp = 300; grid[2][1] = 9; score = -100000; speed = 1.5;
    head.next = &head; head.name[0] = 'h'; head.name[1] = 'i'; head.low = 5; head.high = -2;
    count = 1;
    {
        volatile long inner = 70000;
        count += sum(4, 10, 33);
    }
    for (;;);
}
"#;

const SUM: &str = "static int count;
int sum(int n, int k, int more) {
    static unsigned char calls;
    volatile int total = n + k;
    calls++; count = 77;
    return total + more;
}
";

/// sdcc counts locals from IX with the one, and from the return address with the other.
const FRAMES: [&str; 2] = ["--fno-omit-frame-pointer", "--fomit-frame-pointer"];

fn game(frames: &str) -> Folder {
    compile(&[("game", GAME), ("sum", SUM)], &["--debug", frames])
}

#[test]
fn a_field_is_an_address_and_value_reads_it_by_its_type() {
    let folder = game(FRAMES[0]);
    let expected = [
        ("enemies[2].hp - enemies", "13"),
        ("value(enemies[1 + 1].dx)", "-3"),
        ("value(enemies[2].hp) + 1", "301"),
        ("value(grid[2][1])", "9"),
        ("value(score)", "-100000"),
        ("head.name - head", "2"),
        ("value(head.next->next->name[1])", "105"),
        ("value(*head.name)", "104"),
        ("value(head.low) * value(head.high)", "-10"),
        ("value(count)", "48"),
        ("value(calls)", "1"),
    ];
    let prints = expected.map(|(expression, _)| format!("print {expression}")).join("\n");
    assert_eq!(
        folder.run(&format!("{START_C}\nwait 1\n{prints}")).printed(),
        expected.map(|(_, value)| value)
    );

    for (expression, why) in [
        ("enemies[1].z", "it has `x`, `y`, `dx`, `hp`"),
        ("value(enemies[4].x)", "element 4 of an array of 4"),
        ("value(enemies)", "not one number"),
        ("score[1]", "neither an array nor a pointer"),
        ("value(scor)", "did you mean `score`"),
        ("value(total)", "not in scope here"),
    ] {
        folder
            .run(&format!("{START_C}\nwait 1\nprint {expression}"))
            .assert_status(2)
            .assert_says(why);
    }
}

#[test]
fn locals_are_read_with_or_without_a_frame_pointer() {
    for frames in FRAMES {
        let lines = "wait pc game.c:12\nprint value(inner)\nwait pc sum.c:6\nprint value(total)\nprint value(more)\nprint value(count)";
        assert_eq!(
            game(frames).run(&format!("{START_C}\n{lines}")).printed(),
            ["70000", "14", "33", "77"]
        );
    }
}

const STALE: &str = "volatile unsigned char out; volatile unsigned int wide;
unsigned char twice(unsigned char x) { return x + x; }
unsigned char third(unsigned char a, unsigned char b, unsigned char c) {
    return a + b + c;
}
void work(unsigned char n, unsigned int step) {
    unsigned char i, first = n + 1, second;
    out = twice(first);
    out = first;
    second = out + 40;
    out = twice(second);
    wide = second + step;
    for (i = 0; i < 3; i++) {
        out = twice(7);
    }
    for (i = 0; i < 3; i++) {
        wide = step + third(i, 20, 30);
    }
    step = 9;
    out = 1;
}
void main(void) { work(4, 1000); for (;;); }
";

#[test]
fn a_local_is_either_right_or_not_available() {
    // By C's rules, on first coming to each line. Some that the line reads must be shown.
    let values = |line: u32| {
        let mut values = vec![("n", 4), ("first", 5), ("step", if line < 20 { 1000 } else { 9 })];
        values.extend((line > 10).then_some(("second", 45)));
        values.extend((line > 13).then_some(("i", if line < 20 { 0 } else { 3 })));
        if line == 4 { vec![("a", 0), ("b", 20), ("c", 30)] } else { values }
    };
    let read = [(4, "c"), (9, "first"), (12, "second"), (12, "step"), (17, "step")];
    for option in ["--opt-code-speed", "--opt-code-size", FRAMES[1]] {
        let folder = compile(&[("game", STALE)], &["--debug", option]);
        let mut session = Session::new(&Options::default()).unwrap();
        let mut run = |lines: &str| session.execute_text(lines, &mut Transcript::default());
        run(&START_C.replace("game.bin", &format!("{:?}", folder.path("game.bin")))).unwrap();
        for line in [8, 9, 10, 11, 12, 14, 17, 4, 20] {
            run(&format!("wait pc game.c:{line}")).unwrap();
            for (name, value) in values(line) {
                if let Err(error) = run(&format!("expect value({name}) == {value}")) {
                    let is_excused = format!("{error:#}").contains("not available here");
                    assert!(
                        is_excused && !read.contains(&(line, name)),
                        "{option} {line}: {error:#}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_value_shows_by_its_type_and_lists_its_parts() {
    let folder = game(FRAMES[0]);
    let mut session = Session::new(&Options::default()).unwrap();
    let start = START_C.replace("game.bin", &format!("{:?}", folder.path("game.bin")));
    session.execute_text(&format!("{start}\nwait pc sum.c:6"), &mut Transcript::default()).unwrap();
    let (symbols, machine) = (session.symbols(), session.machine());
    let frame = StackFrame::innermost(machine);
    let value = |text| Expr::c_value(text, symbols, frame, machine).unwrap();

    assert_eq!(value("enemies[2]").show(machine), "{x: 0, y: 0, dx: -3, hp: 300}");
    assert_eq!([value("speed").show(machine), value("head.name").show(machine)], ["1.5", "\"hi\""]);
    assert_eq!(
        ["grid", "head.next"].map(|text| value(text).type_name()),
        ["unsigned char[3][5]", "struct node *"]
    );
    let parts: Vec<_> = value("head.next").children(machine).map(|part| part.name).collect();
    assert_eq!(parts, ["next", "name", "low", "high"]);

    let locals = |frame| symbols.c_variables().locals(frame, machine);
    let mut names: Vec<_> = locals(frame).into_iter().map(|local| local.name).collect();
    names.sort();
    assert_eq!(names, ["calls", "k", "more", "n", "total"]);
    // `main` was started with its return address where SP was.
    let line = |number| symbols.source().place_of("game.c", number).unwrap();
    let shown = |number| {
        locals(StackFrame::outer(line(number), 0xFF00))
            .iter()
            .map(|it| it.show(machine))
            .collect::<Vec<_>>()
    };
    assert_eq!(shown(12), ["70000"]);
    assert_eq!(shown(7), [""; 0]);
}

#[test]
fn z88dks_map_gives_its_globals_their_types() {
    let folder = Folder::new();
    folder.write(
        "a.map",
        "_balance = $9000 ; addr, public, , a_c, bss_compiler, a.c:1\n\
         __C_LINE_2_a_2ec = $8000 ; addr, local, , a_c, code_compiler, a.c:2\n\
         __CDBINFO__S_3aG_24balance_24_30_5f_30_24_30_28_7b_32_7dSI_3aS_29_2cE_2c_30_2c_30 = $0001 ; const, public",
    );
    assert_eq!(
        folder.run("symbols a.map\npoke balance, $FB, $FF\nprint value(balance)").printed(),
        ["-5"]
    );
}
