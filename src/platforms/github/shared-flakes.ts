import type { History } from "../../core/history.ts";
import { failuresIn } from "../../core/history.ts";
import { unique } from "../../core/text.ts";

/** The flakes of one repository, across its pull requests. */
export interface FlakeMemory {
  learn(ids: string[]): Promise<void>;
  /** Those of the failures that are known flakes. */
  among(ids: string[]): Promise<string[]>;
}

export async function withSharedFlakes(history: History, memory: FlakeMemory): Promise<History> {
  if (history.head.state !== "red") return history;
  const seen = failuresIn([...history.earlier, history.head].flatMap(({ checks }) => checks));
  const known = await memory.among(unique(seen.map(({ id }) => id)));
  return { ...history, flakes: unique([...history.flakes, ...known]) };
}
