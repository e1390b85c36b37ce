import { homedir, userInfo } from "node:os";
import { join, resolve } from "node:path";
import { existing, namesIn, statOf } from "../files.ts";
import type { Repository } from "../git/repository.ts";

const SECRET_IN_HOME =
  `.ssh .gnupg .aws .azure .kube .docker .netrc .git-credentials .git-credential-cache .pypirc .pgpass
  .my.cnf .vault-token .password-store .cargo/credentials .cargo/credentials.toml .gem/credentials
  .m2/settings-security.xml .composer/auth.json .terraform.d/credentials.tfrc.json .cache/huggingface/token
  .cache/git/credential .local/share/keyrings .codex/auth.json .claude/.credentials.json .bash_history .zsh_history`.split(
    /\s+/,
  );
const SECRET_IN_CONFIG =
  "gh hub glab-cli gcloud git/credentials containers/auth.json github-copilot op rclone sops pypoetry/auth.toml composer/auth.json".split(
    " ",
  );
/** Tools need these for their registries and options, and people export keys in their shells' start-up files. */
const SETTINGS_IN_HOME =
  `.npmrc .yarnrc .yarnrc.yml .gitconfig .config/git/config .m2/settings.xml .gradle/gradle.properties
  .pip/pip.conf .config/pip/pip.conf .bundle/config .env .bashrc .bash_profile .profile .zshrc .zshenv .zprofile`.split(
    /\s+/,
  );
const SECRET_BY_VARIABLE = [
  "GH_CONFIG_DIR",
  "DOCKER_CONFIG",
  "KUBECONFIG",
  "GNUPGHOME",
  "NETRC",
  "AWS_SHARED_CREDENTIALS_FILE",
  "AWS_WEB_IDENTITY_TOKEN_FILE",
  "GOOGLE_APPLICATION_CREDENTIALS",
  "SSH_AUTH_SOCK",
  ...["ENV", "OUTPUT", "STATE", "PATH", "STEP_SUMMARY"].map((file) => `GITHUB_${file}`),
];

/** Real paths, of things that exist. */
export interface Credentials {
  hidden: string[];
  /** Shown without their secrets. */
  settings: string[];
}

export function homesOf(env: NodeJS.ProcessEnv): string[] {
  const homes = [env.HOME ?? homedir()];
  try {
    homes.push(userInfo().homedir);
  } catch {
    // A container's user may have no entry in /etc/passwd.
  }
  return existing(homes).filter((home) => home !== "/");
}

export function findCredentials(
  repository: Repository,
  env: NodeJS.ProcessEnv,
  passEnv: string[],
): Credentials {
  const homes = homesOf(env);
  const inAll = (folders: string[], names: string[]): string[] =>
    folders.flatMap((folder) => names.map((name) => join(folder, name)));
  const configs = [...inAll(homes, [".config"]), ...existing([env.XDG_CONFIG_HOME])];
  // Actions keeps each step's script here, secrets filled in, and the checkout's token or SSH key.
  const runnerFiles = existing([env.RUNNER_TEMP]).flatMap((temp) =>
    inAll(
      [temp],
      namesIn(temp).filter(
        (name) =>
          /^git-credentials|^_runner_file_commands$|\.sh$/.test(name) ||
          (/^[\da-f-]{36}(?:\.\w+)?$/.test(name) && statOf(join(temp, name))?.isFile()),
      ),
    ),
  );
  const included = repository.settings
    .filter(([key]) => /^include(?:if\..*)?\.path$/.test(key))
    .map(([, path]) => resolve(repository.commonDir, path));
  return {
    hidden: existing([
      ...inAll(homes, SECRET_IN_HOME),
      ...inAll(configs, SECRET_IN_CONFIG),
      ...SECRET_BY_VARIABLE.filter((name) => !passEnv.includes(name)).map((name) => env[name]),
      ...runnerFiles,
    ]),
    settings: existing([
      ...inAll(homes, SETTINGS_IN_HOME),
      ...included,
      env.NPM_CONFIG_USERCONFIG,
      join(repository.commonDir, "config"),
    ]),
  };
}
