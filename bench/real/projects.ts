export type Language = "python" | "javascript" | "go" | "rust";

export interface Project {
  name: string;
  language: Language;
  /** Its name in the registry. */
  package: string;
  /** The SHA-256 of each release's archive. For Go it is the module's sum, which its zip's layout does not affect. */
  releases: Record<string, string>;
  /** Runs its own test suite. */
  command: string[];
  /** What its checks need. Go and Rust have theirs in `go.sum` and `Cargo.lock`. */
  tools: string[];
}

const PYTEST = "pytest==8.3.4 iniconfig==2.0.0 packaging==24.2 pluggy==1.5.0 setuptools==75.8.0";
const TAPE = "tape@5.9.0 nyc@10.3.2";
const GO_TEST = ["go", "test", "-count=1", "./..."];

const words = (text: string): string[] => text.split(/\s+/);

export const HUMANIZE: Project = {
  name: "humanize",
  language: "python",
  package: "humanize",
  releases: {
    "4.10.0": "06b6eb0293e4b85e8d385397c5868926820db32b9b654b932f57fa41c23c9978",
    "4.11.0": "e66f36020a2d5a974c504bd2555cf770621dbdbb6d82f94a6857c0b1ea2608be",
    "4.12.0": "87ff7b43591370b12a1d103c9405849d911d4b039ed22d80b718b62c76eec8a3",
    "4.12.1": "1338ba97415c96556758a6e2f65977ed406dddf4620d4c6db9bbdfd07f0f1232",
  },
  command: ["pytest"],
  tools: words(`${PYTEST} freezegun==1.5.1 python-dateutil==2.9.0.post0 six==1.17.0 coverage==7.6.12 uv==0.6.3
    hatchling==1.27.0 hatch-vcs==0.4.0 editables==0.5 setuptools-scm==8.1.0 trove-classifiers==2025.1.15.22
    black==25.1.0 click==8.1.8 mypy-extensions==1.0.0 pathspec==0.12.1 platformdirs==4.3.6`),
};

export const CLICK: Project = {
  name: "click",
  language: "python",
  package: "click",
  releases: {
    "8.1.7": "ca9853ad459e787e2192211578cc907e7594e294c7ccc834310722b41b9ca6de",
    "8.1.8": "ed53c9d8990d83c2a27deae68e4ee337473f6330c040a31d4225c9574d16096a",
  },
  command: ["pytest"],
  tools: words(`${PYTEST} wheel==0.45.1 flit-core==3.10.1 ruff==0.8.1 syrupy==4.8.1`),
};

export const QS: Project = {
  name: "qs",
  language: "javascript",
  package: "qs",
  releases: {
    "6.12.3": "b6f04265e849a636784d6db91d364642e8c0c1e60b360fa9c9f801fdd3012146",
    "6.13.0": "abffeabbdedc8e466c1bd75227e14ceb76e77f61be475dfcee0d3bbe6dd608fd",
    "6.13.1": "ecb5c6d65dff07e09146187b93363de28b06c6787361a808879ec3f0b7f4a6c4",
    "6.14.0": "308840dee22931d8457dfc2442a5c34019f0461815164ee3929be7ae73f54a9b",
  },
  command: ["npm", "run", "tests-only"],
  tools: words(`${TAPE} side-channel@1.1.0 es-value-fixtures@1.7.1 for-each@0.3.3 has-bigints@1.1.0
    has-override-mistake@1.0.1 has-property-descriptors@1.0.2 has-proto@1.2.0 has-symbols@1.1.0
    iconv-lite@0.5.2 mock-property@1.1.0 object-inspect@1.13.3 safer-buffer@2.1.2`),
};

export const MINIMIST: Project = {
  name: "minimist",
  language: "javascript",
  package: "minimist",
  releases: {
    "1.2.7": "29e8a4fda29e4fb148355ba5070c1f0499d234eefb5a01074fb2ac79ff19120e",
    "1.2.8": "350a76c115b393c19d24654834261e5dc9f0e8cc5e08f3937fa80140f3e4ce83",
  },
  command: ["npm", "run", "tests-only"],
  tools: words(`${TAPE} eslint@8.8.0 @ljharb/eslint-config@21.0.1 jest@29.7.0`),
};

export const PFLAG: Project = {
  name: "pflag",
  language: "go",
  package: "github.com/spf13/pflag",
  releases: {
    "v1.0.6": "h1:jFzHGLGAlb3ruxLB8MhbI6A8+AQX/2eW4qeyNZXNp2o=",
    "v1.0.7": "h1:vN6T9TfwStFPFM5XzjsvmzZkLuaLX+HS+0SeFLRgU6M=",
  },
  command: GO_TEST,
  tools: [],
};

export const CAST: Project = {
  name: "cast",
  language: "go",
  package: "github.com/spf13/cast",
  releases: {
    "v1.6.0": "h1:GEiTHELF+vaR5dhz3VqZfFSzZjYbgeKDpBxQVS4GYJ0=",
    "v1.7.0": "h1:ntdiHjuueXFgm5nzDRdOS4yfT43P5Fnud6DH50rz/7w=",
    "v1.7.1": "h1:cuNEagBQEHWN1FnbGEjCXL2szYEXqfJPbP2HNUaca9Y=",
  },
  command: GO_TEST,
  tools: [],
};

export const SEMVER: Project = {
  name: "semver",
  language: "rust",
  package: "semver",
  releases: {
    "1.0.16": "58bc9567378fc7690d6b2addae4e60ac2eeea07becb2c64b9f218b53865cba2a",
    "1.0.17": "bebd363326d05ec3e2f532ab7660680f3b02130d780c299bca73469d521bc0ed",
    "1.0.23": "61697e0a1c7e512e84a621326239844a24d8207b4669b41bc18b32ea5cbf988b",
    "1.0.26": "56e6fa9c48d24d85fb3de5ad847117517440f6beceb7798af16b4a87d616b8d0",
  },
  command: ["cargo", "test"],
  tools: [],
};

export const STRSIM: Project = {
  name: "strsim",
  language: "rust",
  package: "strsim",
  releases: {
    "0.10.0": "73473c0e59e6d5812c5dfe2a064a6444949f089e20eec9a2e5506596494e4623",
    "0.11.0": "5ee073c9e4cd00e28217186dbe12796d692868f432bf2e97ee73bed0c56dfa01",
  },
  command: ["cargo", "test"],
  tools: [],
};
