/** In the order in which changes are listed, after those that the failure mentions. */
export const KINDS = ["tool", "package", "runner", "container", "action", "system"] as const;

export interface Sighting {
  kind: (typeof KINDS)[number];
  /** Keeps namesakes from different registries apart. */
  registry?: string;
  name: string;
  /** Where it has the form `label@digest`, only the digest counts. */
  version: string;
}

type Rule = [pattern: RegExp, read: (...groups: string[]) => Sighting | Sighting[]];

const VERSION = String.raw`v?(\d[\w.+!~:-]{0,80})`;
const NAME = String.raw`([\w@][\w.@/+~-]{0,150})`;

/** `<name>` and `<version>` capture. Every pattern is anchored, so that what a test prints seldom counts. */
function rule(pattern: RegExp, read: Rule[1]): Rule {
  return [
    new RegExp(`^(?:${pattern.source.replaceAll("<name>", NAME).replaceAll("<version>", VERSION)})`),
    read,
  ];
}

const tool = (name: string, version: string): Sighting => ({ kind: "tool", name, version });
const toolNamed = (name: string) => (version: string) => tool(name, version);
const from =
  (registry: string) =>
  (name: string, version: string): Sighting => ({ kind: "package", registry, name, version });
const npm = from("npm");
const python = (name: string, version: string): Sighting =>
  from("pypi")(name.toLowerCase().replace(/[_.]/g, "-"), version);

/** `requests-2.32.0`, where the version holds no hyphen. */
function hyphenated(words: string[], prefix = ""): Sighting[] {
  return words.flatMap((word) => {
    const [, name, version = ""] = /^([\w.-]{1,100})-(\d[\w.+!]{0,80})$/.exec(word) ?? [];
    return name === undefined ? [] : python(name.startsWith(prefix) ? name : prefix + name, version);
  });
}

/** A jar only: Maven also reads the descriptors of versions that it does not choose. */
function mavenJar(url: string): Sighting[] {
  const [group, artifact, folder = "", file = ""] = url.split("/").slice(-4);
  if (!file.startsWith(`${artifact}-`) || !/^\d[\w.+-]{0,80}$/.test(folder)) return [];
  const build = /-(\d{8}\.\d{6}-\d{1,6})[.-]/.exec(file)?.[1];
  return [from(`maven ${group}`)(artifact ?? "", build ? folder.replace("SNAPSHOT", build) : folder)];
}

export function container(image: string, digest: string): Sighting {
  const [name = "", tag = "latest"] = image
    .replace(/^docker\.io\/(?:library\/)?|@.*/g, "")
    .split(/:(?=[^/:]*$)/);
  return { kind: "container", name: `container ${name}`, version: `${tag}@${digest.slice(0, 12)}` };
}

export function action(name: string, ref: string, sha: string): Sighting {
  return { kind: "action", name, version: ref === sha ? sha.slice(0, 7) : `${ref}@${sha.slice(0, 7)}` };
}

const RULES: Rule[] = [
  rule(/Download action repository '([\w./-]{1,150})@([\w./-]{1,80})' \(SHA:([\da-f]{40})/, action),
  rule(/(?:#\d+ (?:\[[^\]]{1,80}\] )?)?FROM ([\w./:-]{1,200})@sha256:([\da-f]{64})/, container),

  rule(/Successfully set ?up (CPython|PyPy) \(?<version>/, (name, version) =>
    tool(name === "PyPy" ? name : "Python", version),
  ),
  rule(/Using CPython <version>/, toolNamed("Python")),
  rule(/(?:node: |Now using node |Node\.js )v<version>/, toolNamed("Node.js")),
  rule(/Found in cache @ \S{1,100}[\\/]node[\\/]<version>/, toolNamed("Node.js")),
  rule(/(npm|yarn): <version>$/, tool),
  rule(/(yarn) (?:install|run) <version>$/, tool),
  rule(/Done in \S{1,20} using (pnpm) <version>/, tool),
  rule(/bun (?:install|test) <version>/, toolNamed("Bun")),
  rule(/go version go<version>/, toolNamed("Go")),
  rule(
    /(?:\S{1,80} (?:installed|updated|unchanged) - )?(rustc) <version> \(([\da-f]{7,12}) /,
    (name, version, commit) => tool(name, version.includes("-") ? `${version}@${commit}` : version),
  ),
  rule(/ruby (\d+\.\d+\.\d+)\S{0,10} \(\d{4}-/, toolNamed("Ruby")),
  // The same Java is spelled with and without its build number, so that is left off.
  rule(/JAVA_HOME: \S{1,100}[\\/](?:jdk|Java_[\w-]{1,40})[\\/](\d[\d.]{0,20})/, toolNamed("Java")),
  rule(/(?:Resolved Java |Java version: |(?:openjdk|java) version ")(\d[\d._]{0,20})/, (version) =>
    tool("Java", version.replace(/^1\.8\.0_/, "8.0.")),
  ),
  rule(/Apache (Maven) <version>/, tool),
  rule(/(?:Welcome to )?(Gradle) (\d[\w.-]{0,30})!?$/, tool),
  rule(/Downloading \S{1,200}\/gradle-(\d[\w.-]{0,30})-(?:bin|all)\.zip/, toolNamed("Gradle")),
  rule(/-- The (C|CXX) compiler identification is (\w{1,20}) <version>/, (language, name, version) =>
    tool(`${name} ${language}`, version),
  ),
  rule(/(PHPUnit) <version> by /, tool),
  rule(/RUN {2}v<version> /, (version) => npm("vitest", version)),
  rule(/platform \w+ -- Python <version>, (.*)/, (version, rest) => [
    tool("Python", version),
    ...hyphenated(rest.split(/,? /)),
  ]),
  rule(/plugins: (.*)/, (list) => hyphenated(list.split(", "), "pytest-")),

  rule(/Successfully installed (.*)/, (list) => hyphenated(list.split(" "))),
  rule(/Requirement already satisfied: ([\w.-]{1,100})(?:[<>=!~[]\S{0,200})? in .* \(<version>\)$/, python),
  rule(/[+~] ([\w.-]{1,100})==<version>/, python),
  rule(/[•-] (?:Installing|Updating|Downgrading) <name> \((?:\S{1,80} -> )?<version>\)/, python),
  rule(/\+ (@?[\w./-]{1,150})[ @](\d+\.\d+\.\d[\w.+-]{0,60})(?: \(|$)/, npm),
  rule(/(?:[├└]─{1,2}┬? |➤ YN0085: │ \+ )(@?[\w./-]{1,150})@(?:npm:)?<version>(?:,|$)/, npm),
  // A crate with a path after its version is the project's own.
  rule(/(?:Downloaded|Compiling|Checking) <name> v<version>$/, from("crates")),
  rule(/go: downloading <name> v<version>$/, from("go")),
  rule(/(?:Installing|Using) <name> (\d+\.[\w.]{1,40})(?: with native extensions| \(|$)/, from("gems")),
  rule(/(?:\[INFO\] )?Downloaded(?: from [\w.-]{1,80})?: ([\w:/.+%~-]{1,500}\.jar) /, mavenJar),
  rule(/\[INFO\] -{3} ([\w.-]{1,100}):(\d[\w.-]{0,60}):/, (name, version) =>
    // Maven 3.9 shortened these names.
    from("maven plugins")(`${name.replace(/^maven-|(?:-maven)?-plugin$/g, "")} plugin`, version),
  ),
  rule(/Setting up ([a-z\d][a-z\d.+-]{0,100})(?::\w{1,20})? \(<version>\) \.{3}/, (name, version) => ({
    kind: "system",
    name,
    version,
  })),
];

/** Most lines match nothing, which one pattern finds out faster than many. */
const ANY_RULE = new RegExp(`^(?:${RULES.map(([{ source }]) => source.slice(1)).join("|")})`);

/** The versions that one line states by itself. */
export function sightingsIn(text: string): Sighting[] {
  if (!ANY_RULE.test(text)) return [];
  return RULES.flatMap(([pattern, read]) => {
    const match = pattern.exec(text);
    return match ? read(...match.slice(1)) : [];
  });
}
