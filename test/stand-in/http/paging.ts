import type { Call, Reply } from "./route.ts";

/** Answers with the page of `items` that the call asks for, and links to the others. */
export function paged<T>({ query, url, world }: Call, items: T[], render: (page: T[]) => unknown): Reply {
  const size = Math.min(Number(query.get("per_page")) || 30, 100, world.options.maxPageSize ?? 100);
  const page = Number(query.get("page")) || 1;
  const last = Math.ceil(items.length / size);
  const neighbours = {
    ...(page < last && { next: page + 1, last }),
    ...(page > 1 && { prev: page - 1, first: 1 }),
  };
  const links = Object.entries(neighbours).map(([relation, number]) => {
    const target = new URL(url);
    target.searchParams.set("page", String(number));
    return `<${target}>; rel="${relation}"`;
  });
  return {
    status: 200,
    body: render(items.slice((page - 1) * size, page * size)),
    headers: links.length > 0 ? { link: links.join(", ") } : {},
  };
}
