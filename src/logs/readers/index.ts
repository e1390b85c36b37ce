import { DOTNET_READERS } from "./dotnet/index.ts";
import { GO_READERS } from "./go/index.ts";
import { JAVASCRIPT_READERS } from "./javascript/index.ts";
import { JVM_READERS } from "./jvm/index.ts";
import { NATIVE_READERS } from "./native/index.ts";
import { PHP_READERS } from "./php/index.ts";
import { PYTHON_READERS } from "./python/index.ts";
import type { Reader } from "./reader.ts";
import { RUBY_READERS } from "./ruby/index.ts";
import { RUST_READERS } from "./rust/index.ts";
import { SETUP_READERS } from "./setup/index.ts";

export const READERS: Reader[] = [
  ...JAVASCRIPT_READERS,
  ...PYTHON_READERS,
  ...GO_READERS,
  ...RUST_READERS,
  ...JVM_READERS,
  ...NATIVE_READERS,
  ...RUBY_READERS,
  ...PHP_READERS,
  ...DOTNET_READERS,
  ...SETUP_READERS,
];
