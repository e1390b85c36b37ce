import { many, word } from "./helpers.ts";

/** Not real output: each sample was written from knowledge of the tool's format. */
export interface Sample {
  before: string;
  /** What a person would mark as the reason for the failure. */
  cause: string;
  after: string;
}

const lines = (count: number, line: (name: string, n: number) => string): string =>
  many(count, (n) => line(word(n * 37 + 100), n));

export const SAMPLES: Record<string, Sample> = {
  GHC: {
    before: lines(
      150,
      (name, n) => `[${n} of 300] Compiling Shop.${name} ( src/Shop/${name}.hs, dist/${name}.o )`,
    ),
    cause: `src/Shop/Cart.hs:41:17: error:
    • Couldn't match type ‘Text’ with ‘[Char]’
      Expected type: String
        Actual type: Text
    • In the first argument of ‘putStrLn’, namely ‘label’
      In a stmt of a 'do' block: putStrLn label
   |
41 |        putStrLn label
   |                 ^^^^^`,
    after: `${lines(120, (name) => `${name}-1.2: copy/register\n${name}-1.2: Installing library in /home/travis/.stack/${name}`)}\n    Process exited with code: ExitFailure 1`,
  },
  Tasty: {
    before: lines(200, (name) => `    parses ${name} with a missing field:        OK (0.01s)`),
    cause: `    totals commute:                       FAIL (0.02s)
      *** Failed! Falsifiable (after 12 tests and 3 shrinks):
      Cart [Item 0 (-1)]
      Use --quickcheck-replay=4471 to reproduce.`,
    after: `${lines(200, (name) => `    rejects invalid ${name} with an error:     OK`)}\n1 out of 401 tests failed (3.20s)`,
  },
  ExUnit: {
    before: lines(
      90,
      (name) => `10:00:01.120 [error] GenServer Shop.${name} terminating\n** (stop) :closed by ${name}`,
    ),
    cause: `  1) test totals a cart (Shop.CartTest)
     test/shop/cart_test.exs:14
     match (=) failed
     code:  assert {:ok, 30} = Cart.total(cart)
     right: {:ok, 29}
     stacktrace:
       test/shop/cart_test.exs:17: (test)`,
    after: `${lines(90, (name) => `10:00:02.120 [error] Task ${name} could not reach its owner`)}\nFinished in 2.1 seconds\n310 tests, 1 failure`,
  },
  "Common Test": {
    before: lines(200, (name) => `%%% shop_SUITE ==> ${name}_is_kept: OK`),
    cause: `%%% shop_SUITE ==> total: FAILED
%%% shop_SUITE ==> {{badmatch,{error,empty}},
 [{shop_SUITE,total,1,[{file,"test/shop_SUITE.erl"},{line,52}]},
  {test_server,ts_tc,3,[{file,"test_server.erl"},{line,1562}]}]}`,
    after: `${lines(200, (name) => `%%% stock_SUITE ==> ${name}_times_out: OK`)}\nFailed 1 tests. Passed 400 tests.`,
  },
  Dialyzer: {
    before: lines(150, (name) => `===> Compiling ${name}`),
    cause: `src/shop_cart.erl
  41: Function total/1 has no local return
  44: The pattern {'ok', Sum} can never match the type integer()`,
    after: "===> Warnings occurred running dialyzer: 2",
  },
  "clojure.test": {
    before: lines(100, (name) => `lein test shop.${name}-test\n`),
    cause: `ERROR in (total) (Numbers.java:188)
Uncaught exception, not in assertion.
expected: nil
  actual: java.lang.ArithmeticException: Divide by zero
 at clojure.lang.Numbers.divide (Numbers.java:188)
    shop.cart$total.invokeStatic (cart.clj:12)`,
    after: `${lines(90, (name, n) => `    clojure.core$${name}.invoke (core.clj:${n})`)}\n${lines(200, (name) => `lein test stock.${name}-test\n`)}\nRan 300 tests containing 900 assertions.\n0 failures, 1 errors.\nTests failed.`,
  },
  sbt: {
    before: lines(
      120,
      (name, n) =>
        `[warn] /home/travis/build/shop/${name}.scala:${n}:3: method ${name} is deprecated\n[warn]   ${name}(x)\n[warn]   ^`,
    ),
    cause: `[error] /home/travis/build/shop/Cart.scala:12:20: type mismatch;
[error]  found   : String
[error]  required: Int
[error]   val total: Int = label
[error]                    ^`,
    after: `${lines(150, (name) => `[info] - should fail when ${name} is not found`)}\n[error] (core / Compile / compileIncremental) Compilation failed`,
  },
  ScalaTest: {
    before: lines(200, (name) => `[info] - should throw an error when ${name} cannot be read`),
    cause: `[info] - should total a cart *** FAILED ***
[info]   29 did not equal 30 (CartSpec.scala:21)`,
    after: `${lines(200, (name) => `[info] - should report Connection timed out for ${name}`)}\n[info] *** 1 TEST FAILED ***\n[error] (Test / test) sbt.TestsFailedException: Tests unsuccessful`,
  },
  prove: {
    before: lines(150, (name) => `t/${name}-error.t ............ ok`),
    cause: `#   Failed test 'totals a cart'
#   at t/cart.t line 14.
#          got: '29'
#     expected: '30'
# Looks like you failed 1 test of 9.
t/cart.t ................
Dubious, test returned 1 (wstat 256, 0x100)
Failed 1/9 subtests`,
    after: `${lines(250, (name) => `t/${name}.t ............ ok`)}\nTest Summary Report\nResult: FAIL`,
  },
  luacheck: {
    before: lines(150, (name) => `Checking lib/${name}.lua                 OK`),
    cause: `Checking lib/cart.lua                 2 warnings

    lib/cart.lua:4:7: unused variable 'sum'
    lib/cart.lua:9:1: setting non-standard global variable 'total'`,
    after: `${lines(250, (name) => `Checking spec/${name}.lua                 OK`)}\nTotal: 2 warnings / 0 errors in 401 files`,
  },
  "R CMD check": {
    before: lines(60, (name) => `* checking ${name} for missing entries ... OK`),
    cause: `* checking for code/documentation mismatches ... WARNING
Codoc mismatches from documentation object 'total':
total
  Code: function(cart, tax)
  Docs: function(cart)
  Argument names in code not in docs:
    tax`,
    after: `${lines(40, (name) => `* checking ${name} ... OK`)}\nStatus: 1 WARNING\n${lines(150, (name) => ` ${name}      1.4.0   2019-02-10 [1] CRAN (R 3.6.1)`)}\nFound warnings, treating as errors`,
  },
  testthat: {
    before: lines(60, (name) => `* checking ${name} ... OK`),
    cause: `  ── 1. Failure: totals a cart (@test-cart.R#14)  ─────────
  total(cart) not equal to 30.
  1/1 mismatches
  [1] 29 - 30 == -1`,
    after: `  Error: testthat unit tests failed\n  Execution halted\n${lines(200, (name) => ` ${name}      1.4.0   2019-02-10 [1] CRAN (R 3.6.1)`)}`,
  },
  XCTest: {
    before: lines(
      100,
      (name) =>
        `Test Case '-[ShopTests test${name}Error]' started.\nTest Case '-[ShopTests test${name}Error]' passed (0.001 seconds).`,
    ),
    cause: `/Users/travis/build/shop/CartTests.swift:21: error: -[CartTests testTotal] : XCTAssertEqual failed: ("29") is not equal to ("30")
Test Case '-[CartTests testTotal]' failed (0.104 seconds).`,
    after: `${lines(100, (name) => `Test Case '-[StockTests test${name}]' started.\nTest Case '-[StockTests test${name}]' passed (0.001 seconds).`)}\n** TEST FAILED **`,
  },
  "xcodebuild's linker": {
    before: lines(
      40,
      (name) =>
        `CompileC ${name}.o ${name}.m normal x86_64\n    clang -Werror=return-type ${"-Wno-missing-braces ".repeat(60)}-c ${name}.m`,
    ),
    cause: `Undefined symbols for architecture x86_64:
  "_OBJC_CLASS_$_Cart", referenced from:
      objc-class-ref in Till.o
ld: symbol(s) not found for architecture x86_64
clang: error: linker command failed with exit code 1 (use -v to see invocation)`,
    after: `${lines(40, (name) => `CompileC ${name}.o ${name}.m normal i386\n    clang -Werror=return-type ${"-Wno-missing-braces ".repeat(60)}-c ${name}.m`)}\n** BUILD FAILED **`,
  },
  Dart: {
    before: many(300, (n) => `00:01 +${n}: test/shop_test.dart: throws an error for ${word(n)}`).replaceAll(
      "\n",
      "\r",
    ),
    cause: `00:02 +300 -1: test/cart_test.dart: totals a cart [E]
  Expected: <30>
    Actual: <29>
  package:test_api          expect
  test/cart_test.dart 14:5  main.<fn>`,
    after: `${many(300, (n) => `00:03 +${n} -1: test/stock_test.dart: cannot sell ${word(n)}`).replaceAll("\n", "\r")}\n00:04 +600 -1: Some tests failed.`,
  },
  OCaml: {
    before: lines(150, (name) => `∗ installed ${name}.1.2.0`),
    cause: `File "src/cart.ml", line 12, characters 14-19:
12 |   let total = label + 1
                   ^^^^^
Error: This expression has type string but an expression was expected of type
         int`,
    after: lines(200, (name) => `    ocamlopt src/.shop.objs/native/${name}.{cmx,o}`),
  },
  Julia: {
    before: lines(150, (name) => ` Installed ${name} ───── v0.4.1`),
    cause: `totals: Test Failed at /home/travis/build/shop/test/cart.jl:14
  Expression: total(cart) == 30
   Evaluated: 29 == 30`,
    after: `Stacktrace:\n${lines(30, (name, n) => ` [${n}] ${name} at ./loading.jl:${n} [inlined]`)}\n${lines(200, (name) => `  ${name}      |    4      4`)}\nERROR: LoadError: Some tests did not pass: 800 passed, 1 failed, 0 errored, 0 broken.\nERROR: Package Shop errored during testing`,
  },
  TeX: {
    before: lines(
      200,
      (name, n) => `LaTeX Warning: Reference \`${name}' on page 3 undefined on input line ${n}.`,
    ),
    cause: `! Misplaced alignment tab character &.
l.214 Profit &
               loss`,
    after: `${lines(200, (name, n) => `LaTeX Warning: Citation \`${name}' on page 9 undefined on input line ${n}.`)}\nLatexmk: Errors, so I did not complete making targets`,
  },
  shell: {
    before: lines(200, (name) => `+ install -m 644 ${name}.conf /etc/shop`),
    cause: "./ci/build.sh: line 14: syntax error near unexpected token `fi'",
    after: lines(200, (name) => `removed '/tmp/stage/${name}.conf'`),
  },
  "a formatter's diff": {
    before: lines(200, (name) => `checked lib/${name}.ex`),
    cause: `--- a/lib/cart.ex\n+++ b/lib/cart.ex\n@@ -1,40 +1,40 @@\n${lines(30, (name) => `-  def ${name}( x ), do: x\n+  def ${name}(x), do: x`)}`,
    after: lines(200, (name) => `checked test/${name}.exs`),
  },
  "a link checker": {
    before: lines(150, (name) => `[✓] https://docs.example/${name}`),
    cause: "[✖] https://docs.example/cart → Status: 404",
    after: `${lines(300, (name) => `[✓] https://shop.example/${name}`)}\nERROR: 1 dead links found!`,
  },
};
