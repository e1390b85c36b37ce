import type { GateResult } from "../../core/results.ts";
import type { Verdict } from "../../core/round.ts";
import { type Paint, printable, type Style } from "./style.ts";

const COLOURS: Record<Verdict["kind"], Style> = {
  verified: "green",
  failed: "red",
  rejected: "red",
  inconclusive: "yellow",
};

export function verdictView({ verdict, reason, caveats }: GateResult, paint: Paint): string {
  return [
    `${paint(COLOURS[verdict], verdict.toUpperCase())}  ${printable(reason)}`,
    ...caveatLines(caveats, paint),
  ].join("\n");
}

export function caveatLines(caveats: string[], paint: Paint): string[] {
  return caveats.map((caveat) => `${paint("yellow", "Caveat:")} ${printable(caveat)}`);
}
