import { zipSync } from "fflate";
import type { Job, Run } from "../actions/run.ts";
import { paged } from "../http/paging.ts";
import { found, Refusal, type Route } from "../http/route.ts";

interface Artifact {
  id: number;
  name: string;
  zip: Uint8Array;
  createdAt: string;
  expired: boolean;
}

const uploaded = new WeakMap<Run, Artifact[]>();
let lastId = 0;

/** As if the job's last step had uploaded these files. */
export function uploadArtifact(run: Run, job: Job, name: string, files: Record<string, string>): Artifact {
  const zip = zipSync(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])),
  );
  const artifact = { id: ++lastId, name, zip, createdAt: job.completedAt ?? job.startedAt, expired: false };
  uploaded.set(run, [...(uploaded.get(run) ?? []), artifact]);
  return artifact;
}

export const artifactRoutes: Route[] = [
  {
    route: "GET /repos/{owner}/{repo}/actions/runs/{run_id}/artifacts",
    needs: "actions=read",
    handle(call) {
      const all =
        uploaded.get(found(call.repository.runs.find(({ id }) => id === Number(call.params.run_id)))) ?? [];
      return paged(call, all, (page) => ({
        total_count: all.length,
        artifacts: page.map(({ id, name, zip, createdAt, expired }) => {
          const url = new URL(`../../artifacts/${id}`, call.url).href;
          const times = { created_at: createdAt, updated_at: createdAt, expires_at: null };
          const addresses = { node_id: `A_${id}`, url, archive_download_url: `${url}/zip` };
          return { id, name, size_in_bytes: zip.length, expired, ...addresses, ...times };
        }),
      }));
    },
  },
  {
    route: "GET /repos/{owner}/{repo}/actions/artifacts/{artifact_id}/{archive_format}",
    needs: "actions=read",
    handle({ repository, params, downloads }) {
      const all = repository.runs.flatMap((run) => uploaded.get(run) ?? []);
      const { zip, expired } = found(all.find(({ id }) => id === Number(params.artifact_id)));
      if (expired) throw new Refusal(410, "Artifact has expired");
      return downloads.redirectTo(Buffer.from(zip), "application/zip");
    },
  },
];
