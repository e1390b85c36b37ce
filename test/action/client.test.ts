import { beforeEach, expect, test, vi } from "vitest";
import { GitHubError } from "../../src/platforms/github/api.ts";
import { GitHubConnector } from "../../src/platforms/github/connect.ts";
import { toolkitClient } from "../../src/platforms/github/toolkit-client.ts";

const { request } = vi.hoisted(() => ({ request: vi.fn() }));
vi.mock("@actions/github/lib/utils", () => ({
  GitHub: class {
    request = request;
  },
  getOctokitOptions: () => ({}),
}));
vi.mock("node:timers/promises", () => ({
  setTimeout: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
}));

const START = 1_000_000;
beforeEach(() => {
  vi.useFakeTimers({ now: START });
  return () => vi.useRealTimers().unstubAllEnvs();
});

const limit = (seconds) =>
  Object.assign(new Error("secondary rate limit"), {
    status: 403,
    response: { headers: { "retry-after": seconds } },
  });
const anything = { safeParse: (data) => ({ success: true, data }) };

/** Posts so many times at once, and gives the second at which each request was sent. */
async function post(times, failures = []) {
  const [sentAt, logged] = [[], []];
  request.mockImplementation(async () => {
    sentAt.push(Math.floor((Date.now() - START) / 1_000));
    if (failures.length > 0) throw failures.shift();
    return { status: 201, headers: {}, data: "ok" };
  });
  const client = toolkitClient("token", (message) => logged.push(message));
  const api = new GitHubConnector().api(client, { owner: "acme", repo: "shop" });
  const posts = Array.from({ length: times }, () => api.postOnce("/x", {}, anything).catch((error) => error));
  await vi.advanceTimersByTimeAsync(600_000);
  return { outcome: await posts[0], sentAt, logged };
}

test("a rate limit of two minutes is waited out, and logged", async () => {
  expect(await post(1, [limit(120)])).toEqual({
    outcome: "ok",
    sentAt: [0, 120],
    logged: ["GitHub's rate limit was reached. Waiting 120 s."],
  });
});

test("a longer one fails with GitHub's own answer", async () => {
  const { outcome, ...rest } = await post(1, [limit(121)]);
  expect(outcome).toBeInstanceOf(GitHubError);
  expect(outcome).toMatchObject({ status: 403, refusal: false });
  expect(rest).toEqual({ sentAt: [0], logged: [] });
});

test("a POST that may have taken effect is not repeated", async () => {
  const outage = Object.assign(new Error("Bad gateway"), { status: 502 });
  expect(await post(1, [outage])).toMatchObject({ outcome: { status: 502 }, sentAt: [0] });
});

test.each([
  ["http://localhost:1", [0, 1, 2]],
  ["http://127.0.0.1:1", [0, 0, 0]],
])("writes to %s go at seconds %j", async (url, sentAt) => {
  vi.stubEnv("GITHUB_API_URL", url);
  expect((await post(3)).sentAt).toEqual(sentAt);
});
