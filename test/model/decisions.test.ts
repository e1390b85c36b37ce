import { describe, expect, it } from "vitest";
import { chatBody } from "../../src/model/chat.ts";
import { safeDetail } from "../../src/model/detail.ts";
import { preferredDialect, type Question } from "../../src/model/dialect.ts";
import { modelFromEnvironment } from "../../src/model/model.ts";
import { LESSON_LIFETIME_MS, Negotiation } from "../../src/model/negotiation.ts";
import { phrase } from "../../src/model/phrasing.ts";
import { retryAfterMs } from "../../src/model/retry-after.ts";
import { DEFAULT_MODEL, readSettings } from "../../src/model/settings.ts";

const LOCAL = "http://127.0.0.1:1/v1";
const OTHER = { model: "m", api: "chat", isOpenAi: false } as const;
const OPENAI = { ...OTHER, isOpenAi: true };

function question(content: string): Question {
  return { messages: [{ role: "user", content }], schema: {}, maxOutputTokens: 100 };
}

describe("settings", () => {
  it("give no model without a key or a URL", () => {
    expect(modelFromEnvironment({})).toBeNull();
    expect(modelFromEnvironment({ OPENAI_API_KEY: "", OPENAI_BASE_URL: " ", LATERAL_MODEL: "a" })).toBeNull();
  });

  it("choose OpenAI and the default model for a bare key", () => {
    expect(readSettings({ OPENAI_API_KEY: "key\n" })).toMatchObject({
      isOpenAi: true,
      api: "responses",
      model: DEFAULT_MODEL,
      authorization: "Bearer key",
    });
  });

  it("keep the default model on another server", () => {
    expect(readSettings({ OPENAI_BASE_URL: LOCAL, LATERAL_MODEL: " " })).toMatchObject({
      isOpenAi: false,
      api: "chat",
      model: DEFAULT_MODEL,
      authorization: null,
    });
  });

  it.each(["sk-pasted-by-mistake", "localhost:8080", "ftp://127.0.0.1/"])(
    "reject the URL %s unquoted",
    (url) => {
      const read = () => modelFromEnvironment({ OPENAI_BASE_URL: url });
      expect(read).toThrow(/OPENAI_BASE_URL .* Set it to/);
      expect(read).not.toThrow(url);
    },
  );

  it("let LATERAL_API choose the API, and reject any other value", () => {
    expect(readSettings({ OPENAI_API_KEY: "key", LATERAL_API: "chat" })?.api).toBe("chat");
    expect(() => readSettings({ OPENAI_BASE_URL: LOCAL, LATERAL_API: "rest" })).toThrow(
      /LATERAL_API .* Set it/,
    );
  });

  it("reject a key that cannot be a header", () => {
    expect(() => readSettings({ OPENAI_API_KEY: "a\nb", OPENAI_BASE_URL: LOCAL })).toThrow("OPENAI_API_KEY");
  });

  it("reject two sets of credentials", () => {
    const env = { OPENAI_API_KEY: "key", OPENAI_BASE_URL: "http://ann:pw@127.0.0.1:1/v1" };
    expect(() => readSettings(env)).toThrow("only one");
  });
});

describe("dialects", () => {
  it("start with max_completion_tokens on OpenAI", () => {
    const body = chatBody(phrase(OPENAI, question("a"), preferredDialect(OPENAI)));
    expect(body.max_completion_tokens).toBe(100);
    expect(body).not.toHaveProperty("max_tokens");
  });

  it("give OpenAI a cache key that is short enough", () => {
    const keyFor = (cacheKey: string) =>
      chatBody(phrase(OPENAI, { ...question("a"), cacheKey }, preferredDialect(OPENAI))).prompt_cache_key;
    expect(keyFor("k")).toBe("k");
    expect(keyFor("k".repeat(65))).toMatch(/^.{1,64}$/);
  });

  it("leave the caller's messages alone when merging them", () => {
    const asked = question("a");
    asked.messages.push({ role: "system", content: "b" }, { role: "assistant", content: "c" });
    const before = structuredClone(asked);
    expect(phrase(OTHER, asked, { ...preferredDialect(OTHER), systemRole: false }).messages).toEqual([
      { role: "user", content: "a\n\nb" },
      { role: "assistant", content: "c" },
    ]);
    expect(asked).toEqual(before);
  });

  it.each([
    ["format", "json_object"],
    ["unknown", "json_schema"],
  ] as const)("after an abandoned complaint about %s, start other questions at %s", (about, format) => {
    const negotiation = new Negotiation(preferredDialect(OTHER));
    negotiation.recordRejection(question("a"), preferredDialect(OTHER), { about }, 0);
    expect(negotiation.dialectFor(question("b"), 0).format).toBe(format);
  });

  it("are learnt afresh after a while", () => {
    const negotiation = new Negotiation(preferredDialect(OTHER));
    negotiation.recordRejection(question("a"), preferredDialect(OTHER), { about: "unknown" }, 0);
    negotiation.recordAnswer(question("a"), negotiation.dialectFor(question("a"), 0));
    expect(negotiation.dialectFor(question("b"), LESSON_LIFETIME_MS).format).toBe("json_object");
    expect(negotiation.dialectFor(question("b"), LESSON_LIFETIME_MS + 1).format).toBe("json_schema");
  });
});

it.each<[Record<string, string>, number | null]>([
  [{ "retry-after-ms": "250", "retry-after": "1" }, 250],
  [{ "retry-after": "1.5" }, 1500],
  [{ "retry-after": "Thu, 01 Jan 1970 00:01:00 GMT" }, 50_000],
  [{ "retry-after": "Thu, 01 Jan 1970 00:00:00 GMT" }, 0],
  [{ "retry-after": "-1" }, null],
  [{}, null],
])("reads %j as a wait of %s ms", (headers, expected) => {
  expect(retryAfterMs(new Headers(headers), 10_000)).toBe(expected);
});

it("masks a short key only where it stands alone", () => {
  expect(safeDetail("max_tokens with key x", ["x"])).toBe("max_tokens with key ***");
});

it("masks credentials that it was not told about", () => {
  expect(safeDetail("sk-proj-****abcd at http://a:b@127.0.0.1/v1", [])).toBe(
    "*** at http://***@127.0.0.1/v1",
  );
});
