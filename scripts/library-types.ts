import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** The declarations that `src/index.ts` reaches. The package has no dependencies, so they may name none. */
export function libraryTypes(root: string, outdir: string): { path: string; text: string }[] {
  const emitted = mkdtempSync(join(tmpdir(), "lateral-types-"));
  try {
    const flags = [
      "--noEmit",
      "false",
      "--declaration",
      "--emitDeclarationOnly",
      "--noCheck",
      "--rootDir",
      ".",
    ];
    execFileSync(join(root, "node_modules/.bin/tsc"), [...flags, "--outDir", emitted], {
      cwd: root,
      stdio: "inherit",
    });
    const reached = new Set(["index.d.ts"]);
    return Array.from(reached.values(), (name) => {
      const text = readFileSync(join(emitted, "src", name), "utf8");
      for (const [, target = ""] of text.matchAll(/(?:from |import\()"([^"]+)"/g)) {
        if (!target.startsWith("."))
          throw new Error(`The library's types need '${target}', through ${name}.`);
        reached.add(join(dirname(name), target.replace(/\.ts$/, ".d.ts")));
      }
      return { path: join(outdir, name), text: text.replaceAll('.ts"', '.js"') };
    });
  } finally {
    rmSync(emitted, { recursive: true, force: true });
  }
}
