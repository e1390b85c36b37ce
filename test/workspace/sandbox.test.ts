import { mkdirSync } from "node:fs";
import { delimiter, relative } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { SetupError } from "../../src/core/setup-error.ts";
import { realPathOf } from "../../src/workspace/files.ts";
import { hiddenPathsIn } from "../../src/workspace/sandbox/hidden-paths.ts";
import { listView, type Needs, shows } from "../../src/workspace/sandbox/view.ts";
import { scrubSettings } from "../../src/workspace/secrets.ts";
import { type Files, GitRepo } from "../support/git-repo.ts";
import { environmentFor, lacks, MODES, openOn, works } from "./support.ts";

const PROGRAM = { executable: "#!/bin/sh\n" };
const CANARIES = [
  "home/notes",
  "home/.bashrc",
  "home/.netrc",
  "home/.ssh/id",
  "home/.config/gh/hosts.yml",
  "home/.cache/huggingface/token",
  "home/.local/share/keyrings/login",
  "home/Documents/letter",
  "home/.cargo/credentials.toml",
  "sibling/source",
  "runner/script",
];

/** Writes beside the repository. */
const plant = (repo: GitRepo, files: Files) =>
  repo.write(Object.fromEntries(Object.entries(files).map(([path, content]) => [`../${path}`, content])));
const filled = (paths: string[], content: Files[string]) =>
  Object.fromEntries(paths.map((path) => [path, content]));

describe.for(MODES.filter((mode) => mode !== "no sandbox"))("a sandbox with %s", (mode) => {
  const it = test.skipIf(lacks(mode));

  it("shows a toolchain, a cache and an added path, keeps them as they are, and shows nothing else", async (context) => {
    const script = `grep -rsl CANARY "$HOME/.."; cat /etc/shadow /proc/1/environ /proc/$PPID/environ 2>/dev/null
      tool; cat ~/.cargo/registry/crate ../data/rows ~/extra; grep -v REDACTED ~/.npmrc; ls /run
      git config --global user.email a@example.com && git config user.name
      mkdir ~/.cache/new ~/.new && touch ~/.cargo/.package-cache ~/.cache/go-build/new && echo written
      for file in ~/tool/lib/words ~/.cargo/registry/crate ../data/rows ~/extra; do (echo > $file; rm $file) 2>/dev/null; done`;
    using repo = new GitRepo({
      "check.sh": script.replace("CANARY", "'C[A]NARY'"),
      vendor: { link: "../home/.ssh" },
    });
    plant(repo, {
      ...filled(CANARIES, "CANARY"),
      ...filled(["bin/a", "home/bin/a", "home/.local/bin/a", "home/.cargo/bin/a"], PROGRAM),
      "home/.local/bin/tool": { link: "../../tool/bin/tool" },
      "home/tool/bin/tool": { executable: '#!/bin/sh\ncat "$HOME/tool/lib/words"' },
      "home/tool/lib/words": "toolchain\n",
      "home/.cargo/registry/crate": "cache\n",
      "home/.cache/go-build/old": "",
      "home/.npmrc": "fund=false\n//packages.example/:_authToken=CANARY-0123-4567\n",
      "home/.gitconfig": "[include]\npath = .gitconfig.local\n",
      "home/.gitconfig.local": "[user]\nname = Ada\n[github]\ntoken = CANARY\n",
      "home/extra": "from home\n",
      "data/rows": "added\n",
    });
    const bins = ["bin", "home", "home/bin", "home/.local/bin", "home/.cargo/bin"].map((bin) =>
      repo.path(`../${bin}`),
    );
    const env = {
      HOME: repo.path("../home"),
      RUNNER_TEMP: repo.path("../runner"),
      PROJECT: repo.path("../sibling"),
      PATH: [...bins, environmentFor(mode, repo).PATH].join(delimiter),
    };
    const { log } = await openOn(context, mode, repo, ["sh", "check.sh"], {
      env,
      sandboxPaths: ["../data", "~/extra"],
    });
    const before = repo.state(repo.outside);
    expect(await log()).toBe("toolchain\ncache\nadded\nfrom home\nfund=false\nlateral\nAda\nwritten\n");
    expect(repo.state(repo.outside)).toEqual(before);
  });

  it("shows only what is tracked or listed of a repository that is the home folder", async (context) => {
    using repo = new GitRepo({ ".gitignore": ".ssh\n", ".config/editor": "tracked\n" });
    repo.write({
      ...filled([".ssh/id", ".config/gh/hosts.yml", "Documents/letter", ".cargo/credentials.toml"], "CANARY"),
      ".cargo/registry/crate": "cache\n",
      ".npmrc": "_authToken=CANARY-0123-4567\n",
      "node_modules/dep": "dependency\n",
    });
    vi.stubEnv("HOME", repo.root);
    context.onTestFinished(() => void vi.unstubAllEnvs());
    const script = "grep -rl CANARY .; cat .config/editor .cargo/registry/crate node_modules/dep";
    const { log, warnings, checkout } = await openOn(context, mode, repo, script);
    expect(await log()).toBe("tracked\ncache\ndependency\n");
    expect(checkout.head).toBe(repo.sha());
    expect(warnings[0]).toMatch(/holds your home folder/);
  });

  it("makes the copy an overlay wherever the kernel can, whatever the folder's name", async (context) => {
    using repo = new GitRepo({ a: "" });
    const mount =
      'cd "$0"; mkdir l u w; mount -t overlay -o userxattr,lowerdir=l,upperdir=u,workdir=w overlay l';
    context.skip(!works("unshare", "-rm", "sh", "-ec", `${mount}; umount l; rm -r l u w`, repo.outside));
    const cwd = '../odd, "name": $x';
    repo.git("clone", "-q", "--shared", ".", cwd);
    repo.write({ [`${cwd}/node_modules/dep`]: "", "../report": "old" });
    const script =
      "stat -fc %T .; rm -r node_modules; git log --format=%s; echo new > ../report; cat ../report; id -u";
    const kind = mode === "bubblewrap without overlays" ? "(?!overlay).*" : "overlayfs";
    expect(await (await openOn(context, mode, repo, script, { cwd })).log()).toMatch(
      new RegExp(`^${kind}\nStart\nnew\n${process.getuid?.()}\n$`),
    );
    expect([repo.read(`${cwd}/node_modules/dep`), repo.read("../report")]).toEqual(["", "old"]);
  });
});

test.skipIf(lacks("bubblewrap"))(
  "a hidden file or interpreter is named, and can be added",
  async (context) => {
    using repo = new GitRepo();
    plant(repo, { "shared data/x": "x\n", "hidden/sh": { link: "/bin/sh" } });
    repo.commit("Start", {
      "sub/check": { executable: `#!${repo.path("../hidden/sh")}\ncat "../../shared data/x"` },
    });
    async function attempt(...sandboxPaths: string[]) {
      const workspace = await openOn(context, "bubblewrap", repo, ["./check"], { cwd: "sub", sandboxPaths });
      const log = await workspace.log();
      return log === "x\n" ? "passed" : workspace.hiddenPathsIn(log);
    }
    expect(await attempt()).toEqual([repo.path("../hidden/sh")]);
    expect(await attempt("../../hidden/sh")).toEqual([repo.path("../shared data/x")]);
    expect(await attempt("../../hidden/sh", "../../shared data")).toBe("passed");
    const refusal = await attempt("~/no-such-folder").catch((error) => error);
    expect(refusal).toBeInstanceOf(SetupError);
    expect(refusal.message).toMatch(/no-such-folder.*--sandbox-path.*sandbox-paths/);
  },
);

test.skipIf(lacks("bubblewrap"))(
  "packages that are linked in are shown, without their keys",
  async (context) => {
    using repo = new GitRepo({ "a.py": "", "check.sh": "cd ..; cat */name npm/.env flat/*/name" });
    const site = "venv/lib/python3/site-packages";
    repo.write({
      "node_modules/dep": { link: "../../npm" },
      "venv/pyvenv.cfg": "",
      "venv/bin/run": { executable: "#!/bin/sh\nsh check.sh" },
      [`${site}/a.pth`]: repo.path("../pth"),
      [`${site}/__editable___b_finder.py`]: `MAPPING = {'b': '${repo.path("../flat/b")}'}`,
    });
    plant(repo, {
      ...Object.fromEntries(
        ["npm", "pth", "other", "flat/b", "flat/c"].map((name) => [`${name}/name`, `${name}\n`]),
      ),
      "npm/.env": "PASSWORD=plain\n",
    });
    const { log } = await openOn(context, "bubblewrap", repo, ["venv/bin/run"]);
    expect(await log()).toMatch(/^npm\npth\nPASSWORD=(\[REDACTED\])?\nflat\/b\n$/);
  },
);

function needsOf(repo: GitRepo, { env, ...rest }: Partial<Needs> = {}): Needs {
  const { root, outside } = repo;
  const placed = Object.entries({ HOME: "@/home", PATH: "", ...env }).map(([name, value]) => [
    name,
    value.replaceAll("@", outside),
  ]);
  return {
    root,
    cwd: root,
    command: ["true"],
    passEnv: [],
    venvs: [],
    linked: [],
    added: [],
    env: Object.fromEntries(placed),
    ...rest,
  };
}

interface Layout extends Partial<Needs> {
  /** Paths beside the repository. `@` stands for the folder that they are in. */
  shown: string[];
  hidden: string[];
  files?: Record<string, string | { link: string } | { executable: string }>;
}

test.for<[string, Layout]>([
  [
    "pyenv's shims",
    {
      env: { PATH: "@/home/.pyenv/shims" },
      shown: ["home/.pyenv/shims/python", "home/.pyenv/versions/3/lib/os.py"],
      hidden: ["home/a"],
    },
  ],
  [
    "nvm's Node",
    {
      env: { PATH: "@/nvm/v20/bin" },
      shown: ["nvm/v20/bin/node", "nvm/v20/lib/node_modules/npm/a", "nvm/v20/include/a"],
      hidden: ["nvm/v20/etc/npmrc", "nvm/v18/bin/node"],
    },
  ],
  [
    "Homebrew",
    {
      env: { PATH: "@/brew/bin" },
      shown: ["brew/bin/a", "brew/lib/a", "brew/Cellar/a/1/a", "brew/opt/a", "brew/etc/openssl@3/cert.pem"],
      hidden: ["brew/var/postgres/data"],
    },
  ],
  [
    "a JDK, Go and conda",
    {
      env: { JAVA_HOME: "@/jdk", GOROOT: "@/go", PATH: "@/conda/condabin:@/home/go/bin" },
      shown: [
        "jdk/bin/java",
        "jdk/lib/jvm.cfg",
        "jdk/release",
        "go/bin/go",
        "go/pkg/tool/a",
        "go/src/a",
        "conda/condabin/conda",
        "conda/conda-meta/a",
        "conda/envs/a",
        "home/go/bin/a",
        "home/go/pkg/mod/a",
      ],
      hidden: ["home/go/src/project/a"],
    },
  ],
  [
    "~/.local and pipx",
    {
      env: { PATH: "@/home/.local/bin:@/home/bin" },
      files: {
        "home/.local/bin/a": { executable: "#!@/venv/bin/python" },
        "venv/bin/python": { link: "@/base/bin/python3" },
      },
      shown: [
        "home/.local/lib/python3/a",
        "home/.local/share/pipx/venvs/a",
        "home/bin/a",
        "venv/pyvenv.cfg",
        "base/bin/python3",
        "base/lib/os.py",
      ],
      hidden: ["home/.local/share/uv/credentials/a", "home/.local/state/a", "home/lib/a", "home/share/a"],
    },
  ],
  [
    "a virtualenv of copies",
    {
      command: ["sh", "-c", ". ../venv/bin/activate"],
      files: { "venv/pyvenv.cfg": "home = @/base/bin" },
      shown: ["venv/bin/activate", "venv/lib/a", "base/bin/python3", "base/lib/os.py"],
      hidden: [],
    },
  ],
  [
    "projects on PATH",
    {
      env: { PATH: "@:@/bin:@/work/bin:@/sibling/bin:@/repo/bin" },
      files: { "work/bin/b": { link: "../other/b" }, "repo/bin/c": { link: "../../work/other/c" } },
      shown: ["bin/a", "work/bin/a", "work/other/b", "sibling/bin/a"],
      hidden: ["lib/a", "work/other/c", "sibling/.git/HEAD", "sibling/lib/a"],
    },
  ],
  [
    "variables",
    {
      env: {
        PYTHONPATH: "../py:@/home:..",
        CLASSPATH: "@/jars/*",
        SSL_CERT_FILE: "@/certs/ca",
        CARGO_HOME: "@/cargo",
        XDG_CACHE_HOME: "@/cache",
        OUT: "@/out",
        KUBECONFIG: "@/kube/a",
        NETRC: "@/netrc",
      },
      passEnv: ["KUBECONFIG", "OUT"],
      shown: [
        "py/a",
        "jars/a",
        "certs/ca",
        "cargo/registry/a",
        "cargo/config.toml",
        "cache/go-build/a",
        "kube/a",
      ],
      hidden: ["home/a", "certs/key", "cargo/credentials.toml", "cache/other/a", "out/a", "netrc"],
    },
  ],
  [
    "settings",
    {
      files: {
        "home/.m2/settings.xml": "<localRepository>@/maven</localRepository>",
        "home/.cargo/config.toml": 'directory = "@/crates"',
        "home/.gitconfig": "[safe]\ndirectory = @/sibling",
      },
      shown: ["maven/a", "crates/a", "home/.gradle/wrapper/dists/g/1/gradle-8/a"],
      hidden: ["sibling/a", "home/.m2/settings-security.xml", "home/.gradle/wrapper/dists/g/1/g.zip.lck"],
    },
  ],
  [
    "the command's words",
    {
      env: { DATA: "@/data" },
      command: [
        "sh",
        "-c",
        'cd ..; cc -I../inc --in=~/in "../two words" ../all/*.csv $DATA/one / ~ ~/*',
        "--at=../a b",
      ],
      shown: ["inc/a", "home/in", "two words", "all/a.csv", "data/one", "a b", "node_modules/a"],
      hidden: ["all/a.txt", "data/two", "home/a", "sibling/a"],
    },
  ],
  [
    "a cache behind a link",
    { files: { "home/.cache": { link: "../disk" } }, shown: ["disk/pip/a"], hidden: ["disk/other/a"] },
  ],
])("the list for %s", ([, { shown, hidden, files = {}, ...needs }]) => {
  using repo = new GitRepo();
  plant(repo, filled([...shown, ...hidden], PROGRAM));
  plant(repo, JSON.parse(JSON.stringify(files).replaceAll("@", repo.outside)));
  const view = listView(needsOf(repo, needs));
  expect([...shown, ...hidden].filter((path) => shows(view, repo.path(`../${path}`)))).toEqual(shown);
});

test("the list has the system's programs, and none of its private files", () => {
  using repo = new GitRepo();
  const view = listView(
    needsOf(repo, { command: ["ls", "/", "/etc", "/var", "/dev/stdout", "/proc/self/cwd"] }),
  );
  const paths = [
    "/etc/shadow",
    "/etc/ssh",
    "/etc/ssl/private",
    "/home",
    "/root",
    "/var/log",
    "/opt",
    "/run/a",
    process.cwd(),
  ];
  expect([realPathOf("/bin/sh") ?? "", "/etc/passwd"].every((path) => shows(view, path))).toBe(true);
  expect(paths.filter((path) => shows(view, path))).toEqual([]);
});

test("settings without their secrets still parse", () => {
  const toml = 'token = "plain"\nglobal-credential-providers = ["cargo:token"]\nreplace-with = "mirror"';
  expect(scrubSettings(toml, [])).toBe(
    'token = ""\nglobal-credential-providers = []\nreplace-with = "mirror"',
  );
  const xml =
    "<servers>\n<passphrase>a b</passphrase>\n</servers><proxy><password>\nc\n</password></proxy><mirrors/>";
  expect(scrubSettings(xml, [])).toBe("<servers/><proxy><password/></proxy><mirrors/>");
});

describe("the hidden paths in a command's output", () => {
  function scene() {
    const repo = new GitRepo();
    repo.write({ own: "", data: { link: "../shared" } });
    plant(repo, filled(["shared/x", "shared/a b", "home/.cargo/registry/x"], ""));
    const needs = needsOf(repo);
    const view = listView(needs);
    const named = (output: string) =>
      hiddenPathsIn(output.replaceAll("@", repo.outside), view, needs).map((path) =>
        relative(repo.outside, path),
      );
    return { named, [Symbol.dispose]: () => repo.remove() };
  }

  test("are found in each tool's words", () => {
    const wordings = [
      "cat: PATH: No such file or directory",
      "ls: cannot access 'PATH': No such file or directory",
      "find: ‘PATH’: No such file or directory",
      "sh: 1: PATH: not found",
      "sh: 1: cannot open PATH: No such file",
      "sh: 1: cd: can't cd to PATH",
      "bash: ./run: PATH: bad interpreter: No such file or directory",
      "E   FileNotFoundError: [Errno 2] No such file or directory: 'PATH'",
      "python3: can't open file 'PATH': [Errno 2] No such file or directory",
      "ERROR: file or directory not found: PATH",
      "\x1b[31mError\x1b[39m: ENOENT: no such file or directory, open 'PATH'\r",
      "Error: Cannot find module 'PATH' imported from /a/b.js",
      "Error: spawn PATH ENOENT",
      "    a_test.go:9: open PATH: no such file or directory",
      "a.go:3:8: example.com/a: replacement directory PATH does not exist",
      "error: couldn't read `PATH`: No such file or directory (os error 2)",
      "  failed to read `PATH`",
      "java.io.FileNotFoundException: PATH (No such file or directory)",
      "java.nio.file.NoSuchFileException: PATH",
      'java.io.IOException: Cannot run program "PATH": error=2, No such file or directory',
      "Error: Unable to access jarfile PATH",
    ];
    using here = scene();
    for (const wording of wordings) {
      for (const path of [
        "@/shared/x",
        "../shared/x",
        "../../../shared/x",
        "data/x",
        "@/shared/a b",
        "../shared/a b",
      ]) {
        const output = wording.replace("PATH", path);
        expect(here.named(`start\n${output}\nend`), output).toEqual([path.replace(/.*\//, "shared/")]);
      }
    }
  });

  test("are not what is only printed, is shown, is missing outside too, or was left in /tmp", () => {
    using here = scene();
    using elsewhere = new GitRepo();
    mkdirSync(elsewhere.path("left"));
    const missing = [
      "own",
      "@/repo/own",
      "@/none",
      "@/home",
      "@",
      "/",
      "..",
      "/etc/passwd",
      "/proc/self",
      "/dev/stdin",
      "@/home/.cargo/registry/x",
      elsewhere.path("left"),
    ];
    const lines = [
      "DATA=@/shared/x",
      "    at load (@/shared/x:1:2)",
      '  File "@/shared/x", line 1, in load',
      "@/shared/x:3: No such file or directory: 'other'",
      "Error: Cannot find module 'other' imported from @/shared/x",
      "loaded @/shared/x\nNo such file or directory",
      ...missing.map((path) => `cat: ${path}: No such file or directory`),
    ];
    expect(lines.filter((line) => here.named(line).length > 0)).toEqual([]);
  });

  test("are found after a megabyte of noise", () => {
    using here = scene();
    const counted = Array.from({ length: 50_000 }, (_, at) => `/${at}: not found`).join("\n");
    const repeated = ["/", "../", "'", " ", "\0", "\x1b[", "\x1b]", "ENOENT a"].map((text) =>
      text.repeat(1e6 / text.length),
    );
    for (const noise of [counted, ...repeated])
      expect(here.named(`${noise}: not found\ncat: ../shared/x: No such file`)).toEqual(["shared/x"]);
  });
});
