// A banked sjasmplus program, with a macro, an included file and checks in its comments.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Editor } from "./editor";

const PROGRAM = "tests/script/toolchains/sjasmplus";

void test("steps go by line, and steps back undo them exactly", async (t) => {
  const editor = await Editor.open(t, PROGRAM);
  await editor.load("game.sna");
  await editor.breakAt("game.asm", { line: 12 }, { line: 18 });
  assert.equal((await editor.until("configurationDone")).reason, "breakpoint");
  assert.equal(await editor.line(), "game.asm:12");
  await editor.until("continue");
  const state = await editor.result("print state", "repl");

  const lines = [19, 20, 21, 22, 23].map((line) => `game.asm:${line}`);
  assert.deepEqual(await editor.walk(...lines.map(() => "next")), lines);
  assert.deepEqual(await editor.walk(...lines.map(() => "stepBack")), [22, 21, 20, 19, 18].map((line) => `game.asm:${line}`));
  assert.equal(await editor.result("print state", "repl"), state);

  await editor.walk("next", "next");
  assert.deepEqual(await editor.walk("stepIn", "stepBack", "stepIn", "stepOut"), ["engine.asm:14", "game.asm:20", "engine.asm:14", "game.asm:21"]);
  const pc = await editor.value("pc");
  await editor.until("next", { granularity: "instruction" });
  assert.equal(await editor.value("pc"), pc + 2);
});

void test("a breakpoint keeps to its bank, and one in a macro stops in each use", async (t) => {
  const editor = await Editor.open(t, PROGRAM);
  await editor.load("game.sna");
  const [moved] = await editor.breakAt("game.asm", { line: 50 });
  assert.deepEqual([moved.verified, moved.line], [true, 52]);
  await editor.until("configurationDone");
  await editor.until("continue");
  assert.deepEqual((await editor.frames()).map((frame) => frame.line), [52, 22]);
  assert.equal(await editor.value("byte(Music.ticks)"), 1);

  await editor.breakAt("game.asm");
  await editor.breakAt("engine.asm", { line: 9 });
  const callers = [];
  for (let uses = 0; uses < 3; uses++) {
    assert.deepEqual(await editor.walk("continue"), ["engine.asm:9"]);
    callers.push((await editor.frames())[0].name);
  }
  assert.deepEqual(callers, ["Music.play", "Level.step", "Engine.update"]);
});

void test("conditions, counts, log points and data breakpoints work forward and back", async (t) => {
  const editor = await Editor.open(t, PROGRAM);
  await editor.load("game.sna");
  await editor.breakAt(
    "game.asm",
    { line: 27, logMessage: "pass {byte(Game.frames):02x}" },
    { line: 28, condition: "byte(hl) == 11" },
    { line: 29, hitCondition: "== 14" },
  );
  await editor.until("configurationDone");
  assert.equal(await editor.value("byte(Game.frames)"), 11);
  assert.match(editor.output, /frame 16\npass 0b\n/);
  await editor.until("continue");
  assert.equal(await editor.value("byte(Game.frames)"), 14);

  await editor.breakAt("game.asm");
  const wide = await editor.dataBreakpointInfoRequest({ name: "slong(Level.steps)" });
  assert.equal(wide.body.dataId, "Level.steps, 4");
  const { dataId } = (await editor.dataBreakpointInfoRequest({ name: "byte(Level.steps)" })).body;
  await editor.setDataBreakpointsRequest({ breakpoints: [{ dataId: dataId ?? "", condition: "byte(Level.steps) == 250" }] });
  assert.equal((await editor.until("reverseContinue")).reason, "data breakpoint");
  assert.equal(await editor.value("byte(Game.frames)"), 5);
  assert.equal((await editor.until("reverseContinue")).reason, "entry");
  assert.equal(await editor.line(), "game.asm:12");
});

void test("the source's assertions and watched bytes stop the program", async (t) => {
  const editor = await Editor.open(t, PROGRAM);
  await editor.load("game.sna", { script: ["poke Engine.update + 5, 4"] });
  const stop = await editor.until("configurationDone");
  assert.deepEqual([stop.reason, await editor.line()], ["exception", "engine.asm:19"]);
  assert.match(stop.text ?? "", /ASSERTION ix <= /);

  await editor.until("restart", { arguments: { program: "game.sna", script: ["poke start + 2, guard + 2 & 255, guard + 2 >> 8"] } });
  assert.match(editor.output, /game.asm:46: WPMEM.* pushed /);
});

void test("memory is read, written and disassembled, in any bank", async (t) => {
  const editor = await Editor.open(t, PROGRAM);
  await editor.load("game.sna", { stopOnEntry: true });
  assert.equal((await editor.until("configurationDone")).reason, "entry");
  const { memoryReference } = (await editor.evaluateRequest({ expression: "Level.steps" })).body;
  await editor.send("writeMemory", { memoryReference, data: btoa("\x07") });
  assert.equal(await editor.value("byte(Level.steps)"), 7);
  const read = await editor.send("readMemory", { memoryReference, offset: -1, count: 2 });
  assert.equal(atob(read.body.data as string), "\xC9\x07");
  const end = await editor.send("readMemory", { memoryReference: "0xFFFE", count: 8 });
  assert.equal(end.body.unreadableBytes, 6);

  const listed = await editor.disassembleRequest({ memoryReference: "0x8004", instructionOffset: -2, instructionCount: 3 });
  const rows = listed.body?.instructions.map((row) => [row.address, row.instruction, row.line]);
  assert.deepEqual(rows, [["0x8000", "di", 12], ["0x8001", "ld sp,stack_top", 13], ["0x8004", "ld hl,far_stored", 14]]);
  await editor.send("setInstructionBreakpoints", { breakpoints: [{ instructionReference: "0x8000", offset: 4 }] });
  assert.equal((await editor.until("continue")).reason, "instruction breakpoint");

  await editor.setVariableRequest({ variablesReference: await editor.scope("Registers"), name: "DE", value: "main + 1" });
  assert.equal(await editor.value("de - main"), 1);
});
