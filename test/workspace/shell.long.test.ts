import { once } from "node:events";
import { readdirSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { describe, expect, test } from "vitest";
import { commandRunner } from "../../src/workspace/check-runner.ts";
import { MB } from "../../src/workspace/process/limits.ts";
import { GitRepo } from "../support/git-repo.ts";
import { lacks, MODES, openOn, shellOf, works } from "./support.ts";

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const holding = (megabytes: number, seconds = 60): string =>
  `node -e 'const held = Buffer.alloc(${megabytes}e6, 1); setTimeout(() => held.length, ${seconds}e3)'`;

test("there is no shell without a sandbox", async (context) => {
  using repo = new GitRepo({ a: "" });
  expect((await openOn(context, "no sandbox", repo, "true")).shell).toBeUndefined();
});

describe.for(MODES.filter((mode) => mode !== "no sandbox"))("a shell in %s", (mode) => {
  const it = test.skipIf(lacks(mode));

  it("has nothing of what the user allowed their own command", async (context) => {
    await using server = createServer((socket) => socket.end("from-network")).listen(0, "127.0.0.1");
    await once(server, "listening");
    using repo = new GitRepo({ ".gitignore": ".env\n" });
    repo.write({
      ".env": "MY_TOKEN=from-dotenv\n",
      "../home/.npmrc": "MY_TOKEN=from-settings\n",
      "../home/added": "from-added",
      "../home/named": "from-named",
      "../home/passed": "from-file",
    });
    const { port } = server.address() as AddressInfo;
    const connect = `node -e 'net.connect(${port}, "127.0.0.1").on("error", () => {}).pipe(process.stdout)'`;
    const line = `echo $MY_TOKEN $PLAIN; cat .env ~/named $HOME/../home/.npmrc; (cd; cat added passed); ${connect}`;
    const env = {
      HOME: repo.path("../home"),
      MY_TOKEN: "from-key",
      PLAIN: "from-plain",
      FILE: repo.path("../home/passed"),
    };
    const allowed = { network: true, passEnv: ["MY_TOKEN", "PLAIN", "FILE"], sandboxPaths: ["~/added"] };
    const opened = await openOn(context, mode, repo, line, { ...allowed, env });
    const sources = /from-(?:key|plain|dotenv|named|settings|added|file|network)/g;
    expect((await opened.log()).match(sources)).toHaveLength(8);
    // Without their names, so that redaction cannot hide what was seen.
    const { output } = await shellOf(opened)(`{ ${line}; echo done; } 2>&1 | grep -oE 'from-[a-z]+|done'`);
    expect(output).toBe("done\n");
  });

  it("shows nothing of an earlier borrower, in the files or in git", async (context) => {
    using repo = new GitRepo({ ".gitignore": "*.log\n", "src/a": "a" });
    const run = shellOf(await openOn(context, mode, repo, "true", { parallel: 1 }));
    const look =
      "find . -path ./.git -prune -o -printf '%p %y %m\\n' | sort; git cat-file --batch-all-objects --batch-check";
    const pristine = await run(look);
    const { changes } = await run("echo idea > idea");
    await run(
      "touch x.log $'src/\\xff' $'\\xfe'; mkfifo pipe; chmod 1777 src; git add idea; mkdir -m 0 shut",
      changes,
    );
    expect(await run(look)).toEqual(pristine);
  });

  it("follows no link and opens no pipe that a command leaves", async (context) => {
    using repo = new GitRepo({ ".gitignore": "linked\n", "src/a": "a", b: "b" });
    repo.write({ "../outside/a": "private" });
    const outside = repo.path("../outside");
    works("ln", "-s", outside, repo.path("linked"));
    const run = shellOf(await openOn(context, mode, repo, "true"));
    const { changes } = await run(`rm -r src b; ln -s ${outside} src; ln -s ${outside}/a c; mkfifo b`);
    expect(changes.map(({ path, after }) => [path, after])).toEqual([
      ["b", null],
      ["src/a", null],
    ]);
    const through = { before: null, executable: false };
    await run("true", [
      { ...through, path: "linked/a", after: null },
      { ...through, path: "linked/new", after: "" },
    ]);
    expect(readdirSync(outside)).toEqual(["a"]);
  });

  it("sees a file become a folder, and a folder a file", async (context) => {
    using repo = new GitRepo({ a: "a", "b/c": "c" });
    const run = shellOf(await openOn(context, mode, repo, "true"));
    const { changes } = await run("rm -r a b; mkdir a; touch a/x b");
    expect(changes.map(({ path, after }) => [path, after])).toEqual([
      ["a", null],
      ["a/x", ""],
      ["b", ""],
      ["b/c", null],
    ]);
    expect(await run("ls -F . a", changes)).toMatchObject({ changes, output: ".:\na/\nb\n\na:\nx\n" });
  });

  it("counts files in memory, wherever they are", async (context) => {
    using repo = new GitRepo({ a: "" }).write({ "../home/.cache/pip/a": "" });
    const options = { limits: { memoryBytes: 100 * MB }, env: { HOME: repo.path("../home") } };
    const run = shellOf(await openOn(context, mode, repo, "true", options));
    for (const folder of ["/tmp", "/dev/shm", "~", ...(mode.includes("without") ? [] : ["~/.cache/pip"])]) {
      const { ending } = await run(`head -c 150M /dev/zero > ${folder}/big && sleep 30`);
      expect(ending, folder).toContain("over 100 MB of memory");
    }
  });
});

describe.skipIf(lacks("bubblewrap"))("limits", () => {
  test("output is redacted and plain, and a flood ends early", async (context) => {
    using repo = new GitRepo({ a: "" });
    const run = shellOf(await openOn(context, "bubblewrap", repo, "true"));
    const { ending, output } = await run(
      `printf '\\e[31mred\\e[0m ghp_\\e[1m${TOKEN.slice(4)}\\n'; yes line`,
    );
    expect(ending).toBe("was stopped: it printed more than the limit");
    expect(output).toMatch(/^red .*\nline\n/);
    expect(output).not.toContain("a1B2");
    expect(output.length).toBeLessThanOrEqual(4_000);
    expect((await run("echo \0")).ending).toBe("could not be started");
  });

  test("a huge result leaves the earlier changes", async (context) => {
    using repo = new GitRepo({ a: "" });
    const run = shellOf(await openOn(context, "bubblewrap", repo, "true"));
    const { changes } = await run("echo kept > a");
    for (const [line, reason] of [
      ["truncate -s 2G big", "over 20 MB"],
      ["mkdir many; cd many; touch {1..1001}", "over 1,000 files"],
    ] as const)
      expect(await run(line, changes)).toMatchObject({ changes, ending: expect.stringContaining(reason) });
    expect((await run("truncate -s 20G big")).ending).toContain("a file grows past 10,000 MB");
  });

  test("a stop ends one command, running or waiting behind a trial", async (context) => {
    using repo = new GitRepo({ a: "" });
    const opened = await openOn(context, "bubblewrap", repo, "true", { parallel: 1 });
    const run = shellOf(opened);
    await run("true");
    const waited = await opened.withCopy({ commit: opened.checkout.head, changes: [] }, () =>
      run("echo ran", [], AbortSignal.timeout(1_500)),
    );
    expect(waited).toEqual({ ending: "was stopped before it began", output: "", changes: [] });
    const [stopped, next] = await Promise.all([run("sleep 60", [], AbortSignal.timeout(3_000)), run("true")]);
    expect([stopped.ending, next.ending]).toEqual(["was stopped: its time was up", "exited with 0"]);
  });

  test.for([
    ["one large process", holding(400), "over 200 MB of memory"],
    ["several smaller ones", `for n in 1 2 3 4; do ${holding(80)} & done; wait`, "over 200 MB of memory"],
    [
      "a tree of processes",
      "f() { [ $1 = 0 ] && exec sleep 60; f $(($1-1)) & f $(($1-1)) & wait; }; f 8",
      "over 100 processes",
    ],
    ["a large output on disk", "head -c 80M /dev/zero > big; sleep 60", "over 50 MB to disk"],
  ] as const)("%s ends alone, in a shell or in a trial", async ([, line, reason], context) => {
    using repo = new GitRepo({ ".gitignore": "big\n" });
    const limits = { memoryBytes: 200 * MB, processes: 100, writtenBytes: 50 * MB };
    const opened = await openOn(context, "bubblewrap", repo, line, { limits, parallel: 2 });
    const run = shellOf(opened);
    const [runaway, other] = await Promise.all([run(line), run("sleep 2")]);
    expect(runaway.ending).toContain(reason);
    expect(other.ending).toBe("exited with 0");
    const trial = await commandRunner(opened, ["sh", "-c", line], "check").check({
      commit: opened.checkout.head,
      changes: [],
    });
    expect(trial).toMatchObject({ result: "failed", stoppedBecause: expect.stringContaining(reason) });
  });

  test("memory that forked processes share counts once, also while they end", async (context) => {
    using repo = new GitRepo({ a: "" });
    const run = shellOf(
      await openOn(context, "bubblewrap", repo, "true", { limits: { memoryBytes: 200 * MB } }),
    );
    const wave = "for n in {1..30}; do (sleep 0.1; :) & done; wait";
    const line = `big=$(head -c 20M /dev/zero | tr '\\0' x); for wave in {1..25}; do ${wave}; done`;
    expect((await run(line)).ending).toBe("exited with 0");
  });

  test.for([
    ["node", "--version", "node main.js"],
    ["go", "version", "go build -o /tmp/main main.go && /tmp/main"],
    ["javac", "-version", "javac -d /tmp Main.java && java -cp /tmp Main"],
  ] as const)("a build with %s runs", async ([tool, flag, line], context) => {
    context.skip(!works(tool, flag));
    using repo = new GitRepo({
      "main.js": 'console.log("built")',
      "main.go": 'package main\nfunc main() { println("built") }\n',
      "Main.java": 'class Main { public static void main(String[] a) { System.out.println("built"); } }',
    });
    const run = shellOf(
      await openOn(context, "bubblewrap", repo, "true", { limits: { memoryBytes: 1_000 * MB } }),
    );
    expect(await run(line)).toEqual({ ending: "exited with 0", output: "built\n", changes: [] });
  });
});
