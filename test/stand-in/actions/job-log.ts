const HOME_ON_GITHUB = "/home/runner";
const BOM = "\uFEFF";
// The runner starts each chunk that it uploads with a byte order mark. Real chunks are far longer.
const LINES_PER_CHUNK = 25;

/** A job's log, in the form that GitHub serves. */
export class JobLog {
  readonly #home: string;
  readonly #lines: string[] = [];

  constructor(home: string) {
    this.#home = home;
  }

  write(...lines: string[]): void {
    for (const line of lines) {
      const now = performance.timeOrigin + performance.now();
      const fraction = String(Math.floor((now % 1) * 10_000)).padStart(4, "0");
      const time = new Date(now).toISOString().replace("Z", `${fraction}Z`);
      const mark = this.#lines.length % LINES_PER_CHUNK === 0 ? BOM : "";
      this.#lines.push(`${mark}${time} ${line.replaceAll(this.#home, HOME_ON_GITHUB)}\n`);
    }
  }

  group(title: string, lines: string[]): void {
    this.write(`##[group]${title}`, ...lines, "##[endgroup]");
  }

  /** A line that a step printed. The runner rewrites workflow commands such as `::error::`. */
  output(line: string): void {
    const [, command, message = ""] =
      /^\s*::(error|warning|notice|group|endgroup)(?: .*?)?::(.*)$/.exec(line) ?? [];
    if (command) this.write(...decode(`##[${command}]${message}`).split("\n"));
    else this.write(line);
  }

  toString(): string {
    return this.#lines.join("");
  }
}

function decode(message: string): string {
  return message.replaceAll("%0D", "").replaceAll("%0A", "\n").replaceAll("%25", "%");
}

/** The `with:` or `env:` block in a step's header. */
export function block(title: string, values: Record<string, string>): string[] {
  const lines = Object.entries(values).flatMap(([name, value]) => `  ${name}: ${value}`.split("\n"));
  return lines.length > 0 ? [`${title}:`, ...lines] : [];
}
