import type { RepairCase } from "./case.ts";

type Sortable = Pick<RepairCase, "name" | "language" | "kind">;

/** Next comes the case whose kind, and then whose language, has had the fewest turns, so a short run is a fair sample. */
export function inRotation<T extends Sortable>(cases: T[]): T[] {
  const left = cases.toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const order: T[] = [];
  const turns = (trait: "kind" | "language", of: T): number =>
    order.filter((taken) => taken[trait] === of[trait]).length;
  while (left.length > 0) {
    const next = left.reduce((best, other) =>
      (turns("kind", other) - turns("kind", best) || turns("language", other) - turns("language", best)) < 0
        ? other
        : best,
    );
    order.push(...left.splice(left.indexOf(next), 1));
  }
  return order;
}
