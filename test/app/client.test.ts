import { beforeEach, expect, test, vi } from "vitest";
import { Lease } from "../../src/entry/app/lease.ts";
import { patientClient, RateLimited } from "../../src/platforms/github/patient-client.ts";

vi.mock("node:timers/promises", () => ({
  setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
}));

beforeEach(() => {
  vi.useFakeTimers({ now: 0 });
  return () => vi.useRealTimers();
});

const refusal = (status, headers = {}, message = "No") =>
  Object.assign(new Error(message), { status, response: { headers } });
const ONCE = { request: { retries: 0 } };

/** Gives the outcome, and the second at which each request was sent. */
async function send(route, params, failures, lease = new Lease({ renew: async () => true }, 60)) {
  const sentAt = [];
  let until = 0;
  const github = {
    request() {
      sentAt.push(Date.now() / 1_000);
      const failure = failures.shift();
      return failure === "hang"
        ? new Promise(() => undefined)
        : failure
          ? Promise.reject(failure)
          : Promise.resolve("ok");
    },
  };
  const manners = {
    limitedUntil: () => until,
    async onLimit(time) {
      until = time;
    },
    longestWaitMs: 65_000,
    beforeWrite: () => lease.confirm(),
  };
  const outcome = patientClient(github, manners, lease.signal)
    .request(route, params)
    .catch((error) => error);
  await vi.advanceTimersByTimeAsync(600_000);
  return { outcome: await outcome, sentAt };
}

test("an outage is tried again three times, but never with a write that must not be repeated", async () => {
  const outage = refusal(502);
  expect(await send("GET /x", {}, Array(9).fill(outage))).toEqual({
    outcome: outage,
    sentAt: [0, 0.25, 1.25, 5.25],
  });
  expect((await send("POST /x", ONCE, [outage])).outcome).toBe(outage);
  expect((await send("GET /x", {}, [refusal(403)])).sentAt).toHaveLength(1);
});

test.each([
  [refusal(429, { "retry-after": "7" }), 7],
  [refusal(403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "40" }, "API rate limit exceeded"), 40],
  [refusal(403, { "x-ratelimit-remaining": "9", "x-ratelimit-reset": "3000" }, "secondary rate limit"), 60],
])("a short rate limit is waited out, also by a write (%#)", async (limit, seconds) => {
  expect(await send("POST /x", ONCE, [limit])).toEqual({ outcome: "ok", sentAt: [0, seconds] });
});

test("a long rate limit frees the worker at once", async () => {
  const { outcome, sentAt } = await send("GET /x", {}, [refusal(429, { "retry-after": "900" })]);
  expect(outcome).toEqual(new RateLimited(900_000));
  expect(sentAt).toEqual([0]);
});

test("a rate limit that keeps coming back is waited out three times", async () => {
  const limits = Array(9).fill(refusal(429, { "retry-after": "7" }));
  expect(await send("GET /x", {}, limits)).toEqual({
    outcome: new RateLimited(28_000),
    sentAt: [0, 7, 14, 21],
  });
});

test("a request that hangs is given up", async () => {
  expect((await send("GET /x", {}, ["hang"])).outcome.message).toBe("GitHub did not answer GET /x in time.");
});

test.each([
  ["has passed to another worker", async () => false],
  ["cannot be renewed", () => Promise.reject(new Error("cannot be renewed"))],
])("nothing is written once the lease %s", async (cause, renew) => {
  const lease = new Lease({ renew }, 60);
  await vi.advanceTimersByTimeAsync(31_000);
  expect(await send("POST /x", ONCE, [], lease)).toEqual({
    outcome: expect.objectContaining({ message: expect.stringContaining(cause) }),
    sentAt: [],
  });
});

/** Starts a download that never ends, and gives the signal that can stop it. */
async function startDownload(stop) {
  const github = { request: async (_route, { request }) => request.signal };
  const manners = { limitedUntil: () => 0 };
  return patientClient(github, manners, stop).request("GET /log", {
    request: { parseSuccessResponseBody: false },
  });
}

test("a download gets ten minutes", async () => {
  const signal = await startDownload(new AbortController().signal);
  await vi.advanceTimersByTimeAsync(599_000);
  expect(signal.aborted).toBe(false);
  await vi.advanceTimersByTimeAsync(1_000);
  expect(signal.reason.message).toBe("GitHub did not finish a download in time.");
});

test("the end of a job stops its downloads, and leaves no timer", async () => {
  const job = new AbortController();
  const signal = await startDownload(job.signal);
  expect(vi.getTimerCount()).toBe(1);
  job.abort();
  expect(signal.aborted).toBe(true);
  expect(vi.getTimerCount()).toBe(0);
});
