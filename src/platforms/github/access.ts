import { z } from "zod";
import { type Api, orNullOn } from "./api.ts";

/** `author_association` would be cheaper, but it is not a permission. */
export async function canWrite(api: Api, username: string): Promise<boolean> {
  const lookup = api.get(
    "/collaborators/{username}/permission",
    { username },
    z.object({ permission: z.string() }),
  );
  return ["admin", "write"].includes((await orNullOn([404], lookup))?.permission ?? "none");
}
