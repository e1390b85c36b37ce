export const EXIT = {
  ok: 0,
  /** The command did its work, and the answer is no. */
  no: 1,
  /** A usage or set-up error. A crash ends this way too, so that no script takes it for an answer. */
  usage: 2,
} as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];
