import { describe, expect, test } from "vitest";
import { applyEdits } from "../../src/personas/edits.ts";
import { parseReply } from "../../src/personas/reply.ts";
import { readerOf } from "../support/memory-reader.ts";

describe("a reply", () => {
  const edits = [{ path: "a.js", search: 'if (x) { "}" }', replace: "```\n</think>" }];
  const json = JSON.stringify({ title: "Fix", edits });

  test.each([
    ["bare", json],
    ["fenced", `\`\`\`json\n${json}\n\`\`\``],
    ["in prose with braces", `Use {"this" or {that}: here.\n${json}\nDone }`],
    ["after a draft", `{"title": "Draft"}\nBetter:\n${json}`],
    ["between prose in any script", `答え é 🛒 ${json} {"note": "名"} fertig`],
    ["after a broken draft", `{"title": "Draft", no, wait\n${json}`],
    ["after thinking", `<think>Maybe {"read": ["x"]}</think>\n${json}`],
  ])("is read %s", (_, content) => {
    expect(parseReply(content)).toMatchObject({
      ok: true,
      reply: { title: "Fix", edits, read: [], questions: [] },
    });
  });

  test.each([
    ["", "no complete JSON object"],
    ["{}", "no complete JSON object"],
    [json.slice(0, -1), "no complete JSON object"],
    [`{"title": "Draft"}\nBetter:\n${json.slice(0, -9)}`, "no complete JSON object"],
    [`{"draft": ${json}, "title": "Be`, "no complete JSON object"],
    [`<think>${json}`, "no complete JSON object"],
    ['{"title": "Fix", "edits": [],}', "no complete JSON object"],
    ['{"edits": [{"path": "a.js", "search": "x"}]}', "edits.0.replace"],
    ['{"edits": "none"}', "edits"],
    ["x".repeat(400_001), "over 400000 characters"],
  ])("is refused with the reason (%#)", (content, problem) => {
    expect(parseReply(content)).toEqual({ ok: false, problem: expect.stringContaining(problem) });
  });
});

describe("edits", () => {
  const read = readerOf({ "a.js": "one\ntwo\ntwo\n", "win.js": "a\r\nb\r\n", "aaa.txt": "aaa" });
  const edit = (path: string, search: string, replace: string | null) => ({ path, search, replace });

  test.each([
    [[edit("a.js", "one", "$& $1")], "$& $1\ntwo\ntwo\n"],
    [[edit("./a.js", "one", "1"), edit("a.js", "1\ntwo", "12")], "12\ntwo\n"],
    [[edit("win.js", "a\nb", "a\nc\nd")], "a\r\nc\r\nd\r\n"],
    [[edit("win.js", "b", "c\nd")], "a\r\nc\r\nd\r\n"],
    [[edit("new.js", "", "made")], "made"],
    [[edit("a.js", "", null)], null],
  ])("%j apply", async (edits, after) => {
    expect(await applyEdits(edits, read)).toMatchObject({ ok: true, changes: [{ after }] });
  });

  test.each([
    [edit("a.js", "three", "3"), "is not in the file"],
    [edit("a.js", "two", "2"), "more than once"],
    [edit("aaa.txt", "aa", "b"), "more than once"],
    [edit("a.js", "", "all new"), "the file exists"],
    [edit("b.js", "x", "y"), "no such file"],
    [edit("a.js", "one", "one"), "change nothing"],
    [edit("a.js", "one", "\0"), "plain text"],
    ...["../x", "src/../../x", "/etc/x", "C:\\x", "..\\x", "a\nb", "."].map((path) => [
      edit(path, "", "x"),
      "inside the repository",
    ]),
  ])("%j goes back with the reason", async (wrong, problem) => {
    expect(await applyEdits([wrong], read)).toEqual({ ok: false, problem: expect.stringContaining(problem) });
  });

  test("a file cannot also be a folder", async () => {
    expect(await applyEdits([edit("x", "", "1"), edit("x/y", "", "2")], read)).toMatchObject({ ok: false });
  });
});
