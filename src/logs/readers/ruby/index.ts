import type { Reader } from "../reader.ts";
import { minitest } from "./minitest.ts";
import { rspec } from "./rspec.ts";

export const RUBY_READERS: Reader[] = [minitest, rspec];
