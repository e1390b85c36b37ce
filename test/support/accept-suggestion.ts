import { micromark } from "micromark";

const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&quot;": '"', "&amp;": "&" };

/** The file as one click leaves it: the comment's lines give way to the lines of its suggestion block. */
export function acceptSuggestion(file: string, body: string, first: number, last: number): string {
  const [, block] = /<code class="language-suggestion">(.*?)<\/code>/s.exec(micromark(body));
  const lines = file.split(/(?<=\n)/);
  return [
    ...lines.slice(0, first - 1),
    block.replace(/&\w+;/g, (entity) => ENTITIES[entity]),
    ...lines.slice(last),
  ].join("");
}
