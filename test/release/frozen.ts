import { readFileSync } from "node:fs";
import { inflateRawSync } from "node:zlib";

export const FIXTURES = new URL("fixtures/", import.meta.url);

export const frozenText = (path: string) => readFileSync(new URL(path, FIXTURES), "utf8");
export const frozenJson = (path: string) => JSON.parse(frozenText(path));

/** A comment's two parts, read without Lateral's help. Deflated bytes differ between versions of zlib. */
export function partsOf(comment: string): { ledgerJson: string; report: string } {
  const [, payload, report] = /^<!-- lateral:ledger v1 (\S+) -->\n\n(.*)$/s.exec(comment);
  return { ledgerJson: inflateRawSync(Buffer.from(payload, "base64")).toString(), report };
}
