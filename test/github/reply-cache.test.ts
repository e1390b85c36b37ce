import fc from "fast-check";
import { expect, test } from "vitest";
import { ReplyCache } from "../../src/platforms/github/reply-cache.ts";

const runsOf = (pull: number) => ({
  etag: `W/"${pull}"`,
  more: false,
  data: Array.from({ length: 30 }, (_, index) => ({
    id: pull * 100 + index,
    conclusion: "failure",
    html_url: `https://github.example/acme/shop/actions/runs/${pull * 100 + index}`,
  })),
});

test("a reply comes back as it went in", () => {
  const cache = new ReplyCache();
  const property = fc.property(fc.string(), fc.jsonValue({ stringUnit: "binary" }), (request, data) => {
    cache.set(request, { etag: "a", data, more: true });
    expect(cache.get(request)).toEqual({ etag: "a", data, more: true });
    expect(cache.get(`${request}\0`)).toBeUndefined();
  });
  fc.assert(property, { seed: 1 });
});

test("a caller that changes its copy does not change the next one's", () => {
  const cache = new ReplyCache();
  cache.set("runs", runsOf(1));
  cache.get("runs").data.reverse();
  expect(cache.get("runs")).toEqual(runsOf(1));
});

test("it holds more than its size in JSON, and then drops what was used longest ago", () => {
  const cache = new ReplyCache(1);
  const fill = (from: number, to: number) => {
    for (let pull = from; pull < to; pull++) cache.set(String(pull), runsOf(pull));
  };
  fill(0, 1_000);
  expect(JSON.stringify(runsOf(0)).length * 1_000).toBeGreaterThan(2_000_000);
  expect(cache.get("0")).toEqual(runsOf(0));
  fill(1_000, 4_000);
  expect([cache.get("1"), cache.get("3999")]).toEqual([undefined, runsOf(3_999)]);
});
