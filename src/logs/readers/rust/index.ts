import type { Reader } from "../reader.ts";
import { cargoTest } from "./cargo-test.ts";
import { nextest } from "./nextest.ts";
import { rustc } from "./rustc.ts";
import { rustfmt } from "./rustfmt.ts";

export const RUST_READERS: Reader[] = [cargoTest, nextest, rustc, rustfmt];
