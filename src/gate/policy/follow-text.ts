import { structuredPatch } from "diff";
import type { Expectation } from "../../core/results.ts";
import type { File, Side } from "./file.ts";
import type { Intent } from "./intent.ts";
import { isCode, isSnapshot, type Role } from "./roles.ts";

const TOKEN = /"(?:[^"\\\n]|\\.){0,5000}"|'(?:[^'\\\n]|\\.){0,5000}'|-?\d[\w.]*|\w+|[-+*/<>=!&|]+|\S/g;
const CELL = /"(?:[^"\\\n]|\\.){0,5000}"|[^\s",;:=|<>[\]{}][^\t\n\r",;:=|<>[\]{}]*|\S/g;
const LABEL = /\b(?:(expect|want|out|result|answer)\w*|in|inputs?|args?|given|tol\w*|eps\w*|delta|skip)\b/gi;
const SNAPSHOT_ENTRY = /^exports\[`[^`$]*`\] = `(?:[^`$]|\$(?!\{))*`;$|^\/\/.*/gm;
const EXPECTED = /(?:assert_equal|\.to eq|assert(?:Equals|Same)|Assert\.\w*Equal|_\w*EQ\(.*\),)[ (]*$/;

/** Whether one token may take another's place. `lead` and `rest` are the line around it. */
type Fits = (old: string, now: string, lead: string, rest: string) => boolean;

function changesOnly({ path, before, after }: File, token: RegExp, fits: Fits): boolean {
  const [olds, news] = [before.text.match(/^.*\S/gm) ?? [], after.text.match(/^.*\S/gm) ?? []];
  const isKept = (line: string, index: number) => {
    const [old, now] = [olds[index]?.match(token) ?? [], [...line.matchAll(token)]];
    if (/\.ya?ml$/.test(path) && line.search(/\S/) !== olds[index]?.search(/\S/)) return false;
    const fitsAt = ({ 0: it, index }: RegExpExecArray, at: number) =>
      it === old[at] || fits(`${old[at]}`, it, line.slice(0, index), line.slice(index + it.length));
    return line === olds[index] || (line.length < 5000 && old.length === now.length && now.every(fitsAt));
  };
  return olds.length === news.length && news.every(isKept);
}

/** Values may change in place, but no key, and nothing that its label or its place marks as an input. */
function changesValues(file: File): boolean {
  const [{ path, after }, heading] = [file, file.before.text.split("\n", 1)[0]?.match(CELL) ?? []];
  return changesOnly(file, CELL, (old, now, lead, rest) => {
    const above = after.text.slice(0, after.text.indexOf(lead + now + rest)).slice(-2000);
    const labels = /\.[ct]sv$/.test(path) ? heading[lead.match(CELL)?.length ?? 0] : above + lead;
    const key = [...`${path.replaceAll("_", " ")} ${labels}`.matchAll(LABEL)].at(-1);
    return /\w/.test(old) && /\w/.test(now) && !/^ ?[:=]/.test(rest) && (key ? !!key[1] : !/\w/.test(rest));
  });
}

function keepsSnapshots({ before, after: { text } }: File): boolean {
  const names = (it: string) => it.match(/^exports\[.*\] = |^# name: .*/gm) ?? [];
  // Jest runs its snapshot files, so they may hold nothing but entries.
  const rest = /^exports\[/m.test(text) ? text.replace(/\\./gs, "").replace(SNAPSHOT_ENTRY, "") : "";
  return /\S/.test(text) && !/\S/.test(rest) && names(before.text).every((name) => text.includes(name));
}

function changedLines({ path, before, after }: File): Expectation[] {
  const patch = structuredPatch("", "", before.text, after.text, "", "", { context: 0, maxEditLength: 2000 });
  if (!patch) return [{ path, line: 1, before: before.text, after: after.text }];
  return patch.hunks.map(({ newStart: line, lines }) => {
    const side = (sign: string) => lines.flatMap((it) => (it[0] === sign ? it.slice(1) : [])).join("\n");
    return { path, line, before: side("-"), after: side("+") };
  });
}

/** Tap keeps its snapshots in a script, which is followed if it holds nothing but their entries. */
export function followTapSnapshot(file: File): Expectation[] | undefined {
  const text = file.after.code.replace(/^'use strict'$/m, "").replace(/(?<!= )`$/gm, "`;");
  const isEntries = /^exports\[/m.test(text) && keepsSnapshots({ ...file, after: { ...file.after, text } });
  return /(?:^|\/)tap-snapshots\//.test(file.path) && isEntries ? changedLines(file) : undefined;
}

/** A judge with no syntax tree is followed whole, with these expectations, or not at all. */
export function followText(file: File, role: Role | undefined, intent: Intent): Expectation[] | undefined {
  const { path, before, after } = file;
  const shownIf = (isFollowed: unknown) => (isFollowed ? changedLines(file) : undefined);
  if (!after.code || before.code !== before.text || `${before.text}${after.text}`.includes("\0"))
    return undefined;
  if (isSnapshot(path)) return shownIf(role === "tests" && keepsSnapshots(file));
  const tokens = ({ text }: Side) => text.match(TOKEN)?.join(" ");
  const isRequoted: Fits = (old, now) => /^["'][^\\]*$/.test(old) && old.slice(1, -1) === now.slice(1, -1);
  if (/\.json$/.test(path) && tokens(before) === tokens(after)) return [];
  if (/\.(?:ya?ml|toml)$/.test(path) && changesOnly(file, CELL, isRequoted)) return [];
  if (!isCode(path)) return shownIf(role === "tests" && changesValues(file));
  // Spaces matter in a shell, and in a here-document.
  if (!/\.(?:rb|php|cs|kt|[ch](?:pp|c)?)$/.test(path) || /<<[-~<]?'?[A-Z]|"""/.test(after.text))
    return undefined;
  if (changesOnly(file, TOKEN, intent.renames)) return [];
  const isLiteral = (token: string) => /^(?:["'\d-][^#$]*|true|false)$/.test(token);
  const isExpected: Fits = (old, now, lead, rest) =>
    isLiteral(old) && isLiteral(now) && EXPECTED.test(lead) && /^[,)]|^$/.test(rest);
  return shownIf(changesOnly(file, TOKEN, isExpected));
}
