import type { Checkup } from "../../platforms/github/setup/checkup.ts";
import { type Paint, printable, type Style } from "./style.ts";

const COLOURS: Record<Checkup["status"], Style> = { ok: "green", note: "yellow", problem: "red" };

export function doctorView(checks: Checkup[], paint: Paint): string {
  return checks
    .flatMap(({ name, status, summary, details }) => [
      `${paint(COLOURS[status], status.toUpperCase().padEnd(7))}  ${name.padEnd(6)}  ${printable(summary)}`,
      ...details.map((detail) => `${" ".repeat(17)}- ${printable(detail)}`),
    ])
    .join("\n");
}
