import { expect, it } from "vitest";
import { isLibraryFrame } from "../../src/logs/excerpt/frames.ts";
import { prepareBriefing } from "../../src/personas/briefing/briefing.ts";
import { dossier } from "../support/facts.ts";
import { memoryReader } from "../support/memory-reader.ts";
import { failedJob, many, read } from "./helpers.ts";

const RUST_LIBRARY = `   1: core::panicking::panic_fmt
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:80:14`;

it.each([
  ...RUST_LIBRARY.split("\n"),
  "   0: __rustc::rust_begin_unwind",
  "   8: <fn() -> core::result::Result<(), alloc::string::String> as core::ops::function::FnOnce<()>>::call_once",
  "  12:     0x55d0c8a1b2c3 - std::rt::lang_start_internal::h3ed4fe7b2f419135",
  "testing.tRunner.func1.2({0x574440, 0x3725c4edc000})",
  "panic({0x574440?, 0x3725c4edc000?})",
  "created by testing.(*T).Run in goroutine 1",
  "\t/opt/hostedtoolcache/go/1.23.4/x64/src/runtime/panic.go:785 +0x132",
  "    at Test.run (node:internal/test_runner/test:1118:25)",
  "\tat org.junit.Assert.fail(Assert.java:89)",
])("takes %j for a library's frame", (line) => {
  expect(isLibraryFrame(line)).toBe(true);
});

it.each([
  "   4: shop::port",
  "   5: <shop::Port as core::str::traits::FromStr>::from_str",
  "             at ./src/lib.rs:1:37",
  "shop.First(...)",
  "\t/home/runner/work/shop/shop/cart_test.go:3 +0xa",
  "panic: runtime error: index out of range [0] with length 0",
  "testing.go:1399: race detected during execution of test",
  "    Cannot find module '/app/node_modules/left-pad'",
])("does not take %j for one", (line) => {
  expect(isLibraryFrame(line)).toBe(false);
});

const panics = many(
  4,
  (n) => `thread 'case${n}' panicked at src/lib.rs:${n + 1}:1:
reason ${n}
stack backtrace:
${many(4, () => RUST_LIBRARY)}
   4: shop::helper${n}
             at ./src/helper${n}.rs:7:1
${many(4, () => RUST_LIBRARY)}`,
);

it("keeps the project's own frames in a short excerpt", async () => {
  const { excerpt } = await read(failedJob(panics), { excerptChars: 1_500 });
  for (const n of [0, 1, 2, 3]) expect(excerpt).toContain(`./src/helper${n}.rs:7:1`);
});

it("leaves library frames out of a briefing only when it is short of room", async () => {
  const briefing = await prepareBriefing(dossier(panics, []), memoryReader({}), { hint: null, findings: [] });
  expect(briefing(24_000)).toContain(panics);
  expect(briefing(2_000)).toContain("reason 3\nstack backtrace:\n   4: shop::helper3");
});
