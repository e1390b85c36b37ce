import type { Probot } from "probot";
import { errorSchema, isRateLimit, type Requester } from "./api.ts";

/** It carries no status, so that nobody takes it for a missing file or a missing permission. */
export class InstallationClosed extends Error {
  readonly uninstalled: boolean;

  constructor(uninstalled: boolean, cause: string) {
    super(uninstalled ? "The App was uninstalled." : `GitHub gives the installation no token: ${cause}`);
    this.uninstalled = uninstalled;
  }
}

/** Makes requests as one installation, and tells its end apart from any other refusal. */
export async function installationClient(probot: Probot, installationId: number): Promise<Requester> {
  const octokit = await probot.auth(installationId);

  const withLiveToken: Requester["request"] = async (route, params) => {
    try {
      return await octokit.request(route, params);
    } catch (error) {
      if (errorSchema.safeParse(error).data?.status !== 401) throw error;
      // An uninstall revokes the cached token. Only asking for another shows that.
      await (await probot.auth()).auth({ type: "installation", installationId, refresh: true });
      return octokit.request(route, params);
    }
  };

  return {
    request: (route, params) =>
      withLiveToken(route, params).catch((error: unknown) => {
        const failure = errorSchema.safeParse(error).data;
        const forToken = failure?.request?.url.endsWith(`/app/installations/${installationId}/access_tokens`);
        if (!failure || !forToken || isRateLimit(failure) || ![403, 404].includes(failure.status))
          throw error;
        throw new InstallationClosed(failure.status === 404, failure.message);
      }),
  };
}
