import { createVerify, generateKeyPairSync, randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { parse } from "yaml";

export type Permissions = Record<string, "read" | "write">;

export interface App {
  id: number;
  slug: string;
  /** The login under which the App writes. */
  login: string;
  privateKey: string;
  webhookSecret: string;
  installationId: number;
  permissions: Permissions;
  events: string[];
}

interface Manifest {
  default_permissions?: Permissions;
  default_events?: string[];
}

const EVERYTHING = ["actions", "contents", "issues", "pull_requests", "workflows"].map((name) => [
  name,
  "write",
]);

// Generating a key takes longer than all the rest of start-up, so a process makes one.
let privateKey: string | undefined;

export function createApp(options: { permissions?: Permissions; events?: string[] }): App {
  const path = new URL("../../../app.yml", import.meta.url);
  const manifest: Manifest = existsSync(path) ? parse(readFileSync(path, "utf8")) : {};
  privateKey ??= generateKeyPairSync("rsa", { modulusLength: 2048 })
    .privateKey.export({ type: "pkcs1", format: "pem" })
    .toString();
  return {
    id: 4242,
    slug: "lateral",
    login: "lateral[bot]",
    privateKey,
    webhookSecret: randomBytes(20).toString("hex"),
    installationId: 777,
    permissions: {
      metadata: "read",
      ...(options.permissions ?? manifest.default_permissions ?? Object.fromEntries(EVERYTHING)),
    },
    events: options.events ?? manifest.default_events ?? ["issue_comment", "pull_request", "workflow_run"],
  };
}

/** `need` is written as in the x-accepted-github-permissions header, such as "contents=write". */
export function allows(permissions: Permissions, need: string): boolean {
  const [name = "", level] = need.split("=");
  return permissions[name] === "write" || (permissions[name] === "read" && level === "read");
}

export function isValidJwt(app: App, jwt: string): boolean {
  const [header, claims = "", signature = ""] = jwt.split(".");
  if (
    !createVerify("RSA-SHA256").update(`${header}.${claims}`).verify(app.privateKey, signature, "base64url")
  ) {
    return false;
  }
  const { iss, iat, exp } = JSON.parse(Buffer.from(claims, "base64url").toString());
  const now = Date.now() / 1000;
  return String(iss) === String(app.id) && iat <= now && now < exp && exp <= now + 600;
}
