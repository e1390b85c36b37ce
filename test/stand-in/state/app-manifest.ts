import { z } from "zod";

const web = z.url({ protocol: /^https?$/ });
const isPublic = (url: string) => !/^(?:localhost|127\.|10\.|192\.168\.|\[::1\])/.test(new URL(url).hostname);

/** The permission without which an App cannot subscribe to an event. */
const NEEDS: Record<string, string> = {
  check_run: "checks",
  issue_comment: "issues",
  pull_request: "pull_requests",
  status: "statuses",
  workflow_run: "actions",
};

/** What GitHub asks of the manifest that registers an App. */
export const appManifestSchema = z
  .looseObject({
    name: z.string().max(34).optional(),
    url: web,
    hook_attributes: z.object({ url: web.refine(isPublic, "is not reachable over the public Internet") }),
    redirect_url: web,
    default_events: z.array(z.string()),
    default_permissions: z.record(z.string(), z.enum(["read", "write"])),
  })
  .refine(
    (manifest) =>
      manifest.default_events.every((event) => (NEEDS[event] ?? "") in manifest.default_permissions),
    "Default events are not supported by permissions",
  );
