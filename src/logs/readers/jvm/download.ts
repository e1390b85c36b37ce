import type { FailureKind } from "../../../core/failure.ts";
import { DISK_FULL } from "../../generic/cause.ts";
import { faultOfTransfer } from "../../generic/transfer.ts";

const TRANSFER =
  /Could not (?:transfer|GET|HEAD|PUT|download|get resource)|[Tt]ransfer failed|Failed to (?:transfer|deploy)/;

/** The kind of a build tool's error. Only a failed transfer can be bad luck: a plugin may quote any exception. */
export function kindOfBuildError(text: string): FailureKind {
  if (DISK_FULL.test(text)) return "unknown";
  return (TRANSFER.test(text) && faultOfTransfer(text)) || "code";
}
