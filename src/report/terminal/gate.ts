import type { GateResult, Grounds } from "../../core/results.ts";
import type { Verdict } from "../../core/round.ts";
import { restsOn } from "../grounds.ts";
import { type Paint, printable, type Style } from "./style.ts";

const COLOURS: Record<Verdict["kind"], Style> = {
  verified: "green",
  failed: "red",
  rejected: "red",
  inconclusive: "yellow",
};

export function verdictView(result: GateResult, paint: Paint): string {
  const { verdict, reason, basis } = result;
  const word =
    basis === "changed-tests"
      ? paint("yellow", "YOUR DECISION")
      : paint(COLOURS[verdict], verdict.toUpperCase());
  return [`${word}  ${printable(reason)}`, ...groundsLines(result, paint)].join("\n");
}

export function groundsLines(grounds: Grounds, paint: Paint): string[] {
  const value = (label: string, text: string): string =>
    `  ${label} ${text.replaceAll("\n", "\n          ")}`;
  return [
    ...restsOn(grounds),
    ...grounds.expectations.flatMap(({ path, line, before, after }) =>
      [`${path}:${line}`, value("before:", before), value("after: ", after)].map(printable),
    ),
    ...grounds.caveats.map((caveat) => `${paint("yellow", "Caveat:")} ${printable(caveat)}`),
  ];
}
