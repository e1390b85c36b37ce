// Written from knowledge of each tool's format, not recorded. `run` varies what differs between two runs.

export const bun = (test: string, run = 0, file = "slug"): string =>
  `test/${file}.test.ts:\n${run + 4} |   expect(slug(x)).toBe("a");\nerror: expect(received).toBe(expected)\n\n      at <anonymous> (/srv/shop/test/${file}.test.ts:${run + 4}:24)\n(fail) slug > ${test} [0.4${run}ms]\n\n 2 pass\n 1 fail`;

export const ginkgo = (test: string, run = 0, mark = "FAIL"): string =>
  `Random Seed: 17${run}\n• [FAILED] [0.21${run} seconds]\n  [FAILED] Expected\n      <int>: ${run}\n\nSummarizing 1 Failure:\n  [${mark}] slug [It] ${test}\n  /srv/shop/e2e/slug_test.go:2${run}\n\nFAIL! -- 2 Passed | 1 Failed | 0 Pending | 0 Skipped\n--- FAIL: TestShop (1.0${run}s)\nFAIL\nFAIL\tshop/e2e\t1.04s`;

export const gocheck = (test: string, run = 0): string =>
  `FAIL: slug_test.go:1${run}: SlugSuite.${test}\n\nslug_test.go:2${run}:\n    c.Assert(n, Equals, 3)\n... obtained int = ${run}\n\nOOPS: 2 passed, 1 FAILED\n--- FAIL: Test (0.00s)\nFAIL\nFAIL\tshop/slug\t0.01s`;

export const swiftTesting = (test: string, run = 0): string =>
  `◇ Test ${test}() started.\n✘ Test ${test}() recorded an issue at SlugTests.swift:2${run}:9: Expectation failed: (n → ${run}) == 7\n✘ Test ${test}() failed after 0.00${run} seconds with 1 issue.\n✘ Suite SlugTests failed after 0.00${run} seconds with 1 issue.\n✘ Test run with ${run + 2} tests failed after 0.004 seconds with 1 issue.`;

export const xctest = (test: string, run = 0): string =>
  `/srv/shop/Tests/SlugTests.swift:2${run}: error: SlugTests.${test} : XCTAssertEqual failed: ("${run}") is not equal to ("7")\nTest Case 'SlugTests.${test}' failed (0.10${run} seconds)`;

export const parallelXctest = (test: string, run = 0): string => {
  const on = `on 'Clone ${run + 1} of iPhone 17 - Shop (471${run})' (0.1${run} seconds)`;
  const flaky = `Test case 'CartTests.testWarm${run}()'`;
  return `${flaky} failed ${on}\n${flaky} passed ${on}\nTest case 'SlugTests.${test}()' failed ${on}\n** TEST FAILED **`;
};

export const deno = (test: string, run = 0): string =>
  `${test} ... FAILED (${run + 1}ms)\nerror: AssertionError: Values are not equal: ${run}\nFAILED | 2 passed | 1 failed (9ms)\nerror: Test failed`;

export const bazel = (test: string, run = 0): string =>
  `FAIL: //net:warm${run} (see /out/attempt_1.log)\nFLAKY: //net:warm${run} (Summary)\nFAIL: //slug:${test} (Exit 1) (see /out/test.log)\n//net:warm${run}     FLAKY, failed in 1 out of 2 in 2.${run}s\n//slug:${test}     FAILED in 2 out of 2 in 1.${run}s\nExecuted 4 out of 5 tests: 4 tests pass and 1 fails locally.`;

/** With `--test_output=errors`, where a target's own runner has a reader. */
export const bazelWithOutput = (test: string, run = 0): string => {
  const output = (target: string, name: string): string =>
    `FAIL: ${target} (see /out/test.log)\n==================== Test output for ${target}:\n[ RUN      ] Shop.${name}\n[  FAILED  ] Shop.${name} (0 ms)\n${"=".repeat(80)}`;
  return `${output(`//net:t${run}`, `Warm${run}`)}\n${output("//slug:all", test)}\n//net:t${run}  FLAKY, failed in 1 out of 2 in 2.4s\n//slug:all  FAILED in 1.0s`;
};

export const preCommit = (hook: string, run = 0): string =>
  `check yaml.......Passed\ntidy up..........Failed\n- hook id: ${hook}\n- files were modified by this hook\n\nFixing page${run}.md`;

/** No rule knows how it names a test. */
export const nameless = (test: string, run = 0): string =>
  `started in ${run + 1} ms\n<<${test}>>\nerror: expect(received).toBe(expected)\n      at <anonymous> (test/slug.test.ts:${run + 4}:24)`;

/** Only Docker says that anything failed. */
export const wrapped = (test: string, run = 0): string =>
  `#9 0.4${run}1 <<${test}>> is off\nERROR: failed to solve: process "/bin/sh -c ./check" did not complete successfully: exit code: 1`;
