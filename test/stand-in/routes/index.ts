import type { Route } from "../http/route.ts";
import { accountRoutes } from "./accounts.ts";
import { artifactRoutes } from "./artifacts.ts";
import { checkRoutes } from "./checks.ts";
import { commentRoutes } from "./comments.ts";
import { contentRoutes } from "./contents.ts";
import { objectRoutes } from "./git-objects.ts";
import { refRoutes } from "./git-refs.ts";
import { installationRoutes } from "./installations.ts";
import { pullRoutes } from "./pulls.ts";
import { reviewCommentRoutes } from "./review-comments.ts";
import { runRoutes } from "./runs.ts";
import { workflowRoutes } from "./workflows.ts";

/** After adding a route, run scripts/extract-github-spec.ts to fetch its description. */
export const routes: Route[] = [
  ...accountRoutes,
  ...checkRoutes,
  ...artifactRoutes,
  ...commentRoutes,
  ...contentRoutes,
  ...installationRoutes,
  ...objectRoutes,
  ...refRoutes,
  ...pullRoutes,
  ...reviewCommentRoutes,
  ...runRoutes,
  ...workflowRoutes,
];
