import { expect, test } from "vitest";
import { readHang } from "../../src/logs/hang.ts";

const CANCELLED = "##[error]The operation was canceled.";

function hangOf(output: string, lineEnd = "\n") {
  const lines = [...output.split("\n"), CANCELLED, "=== RUN   TestInCleanUp"];
  const log = lines.map((line) => `2026-03-01T10:00:00.0000000Z ${line}${lineEnd}`).join("");
  return readHang([Buffer.from(log)], "test: Run tests");
}

const GO = `=== RUN   TestOpen
--- PASS: TestOpen (0.00s)
=== RUN   TestLater
=== PAUSE TestLater
=== RUN   TestDrain
=== RUN   TestDrain/empty
=== RUN   TestDrain/two_workers`;

test.each([
  ["TestDrain", GO],
  [
    "test_queue.py::QueueTest::test_drains",
    "test_queue.py::QueueTest::test_a_opens PASSED       [ 50%]\ntest_queue.py::QueueTest::test_drains ",
  ],
  ["t.py::test_b[a b]", "t.py::test_a opened\nPASSED\nt.py::test_b[a b] waiting"],
  ["t.py::test_b", "t.py::test_b \nt.py::test_a \n[gw1] [ 50%] PASSED t.py::test_a "],
  ["test_queue.py", "test_a.py ....\n....   [ 40%]\ntest_cart.py ..    [ 60%]\ntest_queue.py ."],
  ["tests::drains", "test tests::a_opens ... ok\ntest tests::drains has been running for over 60 seconds"],
  ["tests::drains", "test tests::a_opens ... ok\ntest tests::drains ... "],
  [
    "shop drains",
    "        SLOW [> 60.000s] shop a\n        SLOW [> 60.000s] shop drains\n        PASS [  61.002s] shop a",
  ],
  [
    "test_drains (test_queue.QueueTest.test_drains)",
    "test_a_opens (test_queue.QueueTest.test_a_opens) ... ok\ntest_drains (test_queue.QueueTest.test_drains) ... ",
  ],
  [
    "shop.QueueTest",
    "[INFO] Running shop.CartTest\n[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0, Time elapsed: 0.1 s -- in shop.CartTest\n[INFO] Running shop.QueueTest",
  ],
  [
    "QueueTest > drains()",
    "CartTest > adds() STARTED\nCartTest > adds() PASSED\nQueueTest > drains() STARTED",
  ],
  [
    "Queue.Drains",
    "[ RUN      ] Cart.Adds\n[       OK ] Cart.Adds (0 ms)\n\u001b[0;32m[ RUN      ] \u001b[mQueue.Drains",
  ],
  ["queue", "    Start 1: cart\n    Start 2: queue\n1/2 Test #1: cart ....   Passed    0.01 sec"],
  ["QueueTests.testDrains", "Test Case 'QueueTests.testDrains' started at 2026-03-01 10:00:00.000"],
])("names %s", async (name, output) => {
  for (const lineEnd of ["\n", "\r\n"]) {
    expect((await hangOf(output, lineEnd)).failures).toMatchObject([
      { id: `timeout ${name} in test: Run tests` },
    ]);
  }
});

test.each([
  ["nothing was printed", ""],
  ["every test has ended", "=== RUN   TestOpen\n--- PASS: TestOpen (0.00s)"],
  [
    "the test began in an earlier step",
    "=== RUN   TestOpen\n##[group]Run make deploy\nmake deploy\n##[endgroup]",
  ],
  ["a download has stalled", "npm error code ETIMEDOUT"],
])("names only the job and the step when %s", async (_, output) => {
  expect(await hangOf(output)).toMatchObject({
    kind: "code",
    failures: [{ id: "timeout in test: Run tests" }],
  });
});

test("tests that failed before the hang count too", async () => {
  const { failures } = await hangOf(`--- FAIL: TestAdd (0.00s)\nFAIL\nFAIL\tshop/cart\t0.002s\n${GO}`);
  expect(failures.map(({ test }) => test)).toEqual([null, "shop/cart TestAdd"]);
});
