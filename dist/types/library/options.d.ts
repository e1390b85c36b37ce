import type { RoundEvent } from "../core/events.js";
export interface TriageOptions {
    /** The texts of the failed logs, one for each push, oldest first. */
    logs: string[];
    /** The most characters in each excerpt. Default: 6,000. */
    excerptChars?: number;
}
export interface ProjectOptions {
    /** A folder in a git checkout. The command runs there, on a copy. */
    cwd: string;
    /** The check to run. It is not given to a shell. */
    command: string[];
    /** What the change is compared with. Default: the default branch. */
    base?: string;
    /** Where there is no default branch, true takes a recent commit with a warning, instead of rejecting. */
    anyBase?: boolean;
    /** The longest that one run may take, in seconds. Default: 1,800. */
    timeout?: number;
    /** False runs the command without bubblewrap. */
    sandbox?: boolean;
    /** More files and folders that the command may read inside the sandbox. */
    sandboxPaths?: string[];
    /** Lets the command use the network. */
    network?: boolean;
    /** Variables to pass on that would be withheld as secrets. */
    passEnv?: string[];
    /** False keeps the model, if one is set, from reviewing a patch that has passed. */
    review?: boolean;
    /** Stops the work. The call then rejects with the signal's reason, once all that it made is gone. */
    signal?: AbortSignal;
    onEvent?(event: RoundEvent): void;
}
export interface GateOptions extends ProjectOptions {
    /** A diff that `git apply` takes, as text or as the bytes of a file. */
    patch: string | Uint8Array;
}
export interface RunOptions extends ProjectOptions {
    /** Whom to ask, by name, or "all". Default: the one that fits best. They need a model. */
    personas?: string[] | "all";
    /** Something that the personas should know. */
    hint?: string;
    /** False only asks the personas. */
    experiments?: boolean;
    /** False keeps a package manager from using the network to update a stale lockfile. */
    resolve?: boolean;
}
export declare const DEFAULT_TIMEOUT_SECONDS = 1800;
export declare const LONGEST_TIMEOUT_SECONDS = 86400;
export declare const MAX_SUPPLIED_PATCH_BYTES = 20000000;
