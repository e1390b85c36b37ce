import { test } from "vitest";
import { expectSameAfterAnyCrash, SCENARIOS, SHORT_SCENARIOS } from "./replay.ts";

const ROUNDS = Object.keys(SCENARIOS).filter((name) => !SHORT_SCENARIOS.includes(name));

test.each(ROUNDS)("%s ends the same after a crash at any write", (name) =>
  expectSameAfterAnyCrash(SCENARIOS[name]),
);
