// Validates the repair benchmark's cases.
import { loadCases, type RepairCase } from "./case.ts";
import { findFlaws } from "./case-soundness.ts";
import { requireToolchains } from "./case-toolchains.ts";

function chooseCases(names: string[]): RepairCase[] {
  const all = loadCases();
  const known = all.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new Error(`There is no case '${unknown}'. The cases: ${known.join(", ")}.`);
  return names.length === 0 ? all : all.filter(({ name }) => names.includes(name));
}

async function countUnsound(cases: RepairCase[]): Promise<number> {
  const width = Math.max(...cases.map(({ name }) => name.length));
  let unsound = 0;
  for (const c of cases) {
    const flaws = await findFlaws(c);
    const verdict = flaws.length === 0 ? "sound" : `UNSOUND: ${flaws.map(({ claim }) => claim).join("; ")}`;
    console.log(`${c.name.padEnd(width)}  ${c.kind.padEnd(18)}  ${verdict}`);
    for (const { log } of flaws) console.error(log);
    if (flaws.length > 0) unsound += 1;
  }
  return unsound;
}

try {
  const cases = chooseCases(process.argv.slice(2));
  requireToolchains(cases);
  const unsound = await countUnsound(cases);
  console.log(`Sound: ${cases.length - unsound} of ${cases.length}.`);
  process.exitCode = unsound === 0 ? 0 : 1;
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 2;
}
