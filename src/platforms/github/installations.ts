import { z } from "zod";
import { hasNextPage, PAGE_SIZE, type Requester } from "./api.ts";

const installationsSchema = z.array(
  z.object({
    id: z.number(),
    // An enterprise has no login.
    account: z.object({ login: z.string().optional() }).nullable(),
    suspended_at: z.string().nullish(),
  }),
);
const repositoriesSchema = z
  .object({
    repositories: z.array(
      z.object({
        id: z.number(),
        name: z.string(),
        owner: z.object({ login: z.string() }),
        archived: z.boolean().default(false),
      }),
    ),
  })
  .transform((page) => page.repositories);

/** The login that the App's comments carry. */
export async function appLogin(app: Requester): Promise<string> {
  const { data } = await app.request("GET /app", {});
  return `${z.object({ slug: z.string() }).parse(data).slug}[bot]`;
}

export function listInstallations(app: Requester): Promise<z.infer<typeof installationsSchema>> {
  return everyPage(app, "GET /app/installations", installationsSchema);
}

export function listRepositories(installation: Requester): Promise<z.infer<typeof repositoriesSchema>> {
  return everyPage(installation, "GET /installation/repositories", repositoriesSchema);
}

async function everyPage<Item>(client: Requester, route: string, schema: z.ZodType<Item[]>): Promise<Item[]> {
  const items: Item[] = [];
  for (let page = 1; ; page++) {
    const { data, headers } = await client.request(route, { per_page: PAGE_SIZE, page });
    items.push(...schema.parse(data));
    if (!hasNextPage(headers)) return items;
  }
}
