// Runs the demo and photographs its comment for the README. Needs Chromium: `npx node scripts/picture-comment.ts`.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { micromark } from "micromark";
import { gfm, gfmHtml } from "micromark-extension-gfm";
import { playStory } from "../examples/demo/story.ts";

const PICTURE = fileURLToPath(new URL("../docs/comment.png", import.meta.url));
const DIFF_CLASSES: Record<string, string> = { "+": "pl-mi1", "-": "pl-md", "@": "pl-mdr" };

const { comment } = await playStory(process.env, null);
const html = micromark(comment, {
  allowDangerousHtml: true,
  extensions: [gfm()],
  htmlExtensions: [gfmHtml()],
}).replace(/(?<=<code class="language-diff">).*?(?=<\/code>)/gs, (diff) =>
  diff.replace(/^([+@-]).*$/gm, (line, sign: string) => `<span class="${DIFF_CLASSES[sign]}">${line}</span>`),
);
const styles = readFileSync(
  fileURLToPath(import.meta.resolve("github-markdown-css/github-markdown-light.css")),
  "utf8",
);
const frame = "font-size: 14px; margin: 8px; padding: 16px; border: 1px solid #d1d9e0; border-radius: 6px";

const folder = mkdtempSync(join(tmpdir(), "lateral-picture-"));
try {
  const page = join(folder, "comment.html");
  writeFileSync(
    page,
    `<!doctype html><meta charset="utf-8"><style>${styles}</style><div class="markdown-body" style="${frame}">${html}</div>`,
  );
  const quiet = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
  ];
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  const shot = [
    "--hide-scrollbars",
    "--window-size=860,900",
    "--force-device-scale-factor=1.5",
    `--screenshot=${PICTURE}`,
  ];
  const flags = ["--headless", ...quiet, ...asRoot, ...shot, `--user-data-dir=${join(folder, "profile")}`];
  execFileSync(process.env.CHROMIUM ?? "chromium", [...flags, pathToFileURL(page).href], { stdio: "ignore" });
} finally {
  rmSync(folder, { recursive: true, force: true });
}
