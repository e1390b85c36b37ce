import { distance } from "fastest-levenshtein";
import { commandLine } from "./command-line.ts";
import { oneLine, unique } from "./text.ts";

export const MAX_HINT_CHARS = 2_000;

export type Command =
  /** No personas means "the best fit not yet tried". */
  | { kind: "think"; personas: string[]; hint: string | null }
  | { kind: "apply"; number: number }
  | { kind: "status" | "help" | "off" | "on" }
  | { kind: "invalid"; problem: string };

/** A command as it stands in the pull request's discussion. */
export interface CommandRequest {
  id: number;
  command: Command;
  /** Whether its author has write access. */
  permitted: boolean;
}

/** Reads the first command in a comment; null when it holds none. */
export function parseCommand(body: string, personaNames: string[]): Command | null {
  const rest = commandLine(body);
  if (rest === null) return null;
  const word = rest.toLowerCase().replace(/[.!]$/, "");
  if (word === "status" || word === "help" || word === "off" || word === "on") return { kind: word };
  if (/^apply(\s+\S+)?$/.test(word) || /^apply\s+#?\d/.test(word) || /^\S+\s+#?\d+$/.test(word)) {
    const [verb = "", number = "", ...extra] = word.split(/\s+/);
    if (verb === "apply" && /^#?\d{1,9}$/.test(number) && extra.length === 0) {
      return { kind: "apply", number: Number(number.replace("#", "")) };
    }
    if (verb === "apply" || isSlipFor(verb, "apply")) {
      return { kind: "invalid", problem: "To apply an idea, give its number alone: `/lateral apply 1`." };
    }
  }
  return parseThink(rest, personaNames);
}

function parseThink(text: string, personaNames: string[]): Command {
  const personas: string[] = [];
  let rest = text;
  for (;;) {
    const [taken = "", written = ""] = /^([\w-]+)(?:[\s,:;.]+|$)(?:and\s+)?/i.exec(rest) ?? [];
    const name = written.toLowerCase();
    if (name === "all" && personas.length === 0) {
      personas.push(...personaNames);
      rest = rest.slice(taken.length);
      break;
    }
    if (!personaNames.includes(name)) {
      // A lone word is far more often a wrong name than a hint, and a wrong guess here spends tokens.
      const alone = name !== "" && personas.length === 0 && taken === rest;
      if (alone || personaNames.some((known) => isSlipFor(name, known)))
        return unknown(written, personaNames);
      break;
    }
    personas.push(name);
    rest = rest.slice(taken.length);
  }
  if (rest.length > MAX_HINT_CHARS) {
    return { kind: "invalid", problem: `The hint is over ${MAX_HINT_CHARS} characters. Shorten it.` };
  }
  return { kind: "think", personas: unique(personas), hint: rest === "" ? null : rest };
}

function unknown(word: string, personaNames: string[]): Command {
  const valid = [...personaNames, "all"].join(", ");
  return {
    kind: "invalid",
    problem: `\`${oneLine(word, 40)}\` is not a persona or a command. The personas are ${valid}. If it starts a hint, put the hint in quotes.`,
  };
}

/** Tight enough that an ordinary word, such as "docker" beside "hacker", still starts a hint. */
function isSlipFor(word: string, name: string): boolean {
  const letters = (text: string): string => [...text].sort().join("");
  return word.length <= name.length + 1 && (distance(word, name) === 1 || letters(word) === letters(name));
}
