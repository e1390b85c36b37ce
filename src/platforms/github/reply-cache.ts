import { createHash } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { deflateRawSync, inflateRawSync } from "node:zlib";
import { LRUCache } from "lru-cache";

/** The key, two string headers and the cache's own lists. */
const ENTRY_BYTES = 150;
/** Most replies are small, and zlib's default tables would cost more to set up than to use. */
const QUICK = { level: 1, memLevel: 4, windowBits: 13, chunkSize: 2_048 };

export interface KeptReply {
  etag: string;
  data: unknown;
  more: boolean;
}

/**
 * Outlives ticks: a reply that has not changed comes back as a 304, which costs no quota, for as long as the
 * token is the same. Quota is scarcer than processor time, so replies are packed, and several times as many fit.
 */
export class ReplyCache {
  readonly #packed: LRUCache<string, string>;

  constructor(megabytes = 50) {
    this.#packed = new LRUCache({
      maxSize: megabytes * 1_000_000,
      sizeCalculation: (packed) => packed.length + ENTRY_BYTES,
    });
  }

  get(request: string): KeptReply | undefined {
    const packed = this.#packed.get(digest(request));
    return packed === undefined
      ? undefined
      : deserialize(inflateRawSync(Buffer.from(packed, "latin1"), QUICK));
  }

  set(request: string, reply: KeptReply): void {
    // A small Buffer would keep the whole of its larger allocation alive.
    this.#packed.set(digest(request), deflateRawSync(serialize(reply), QUICK).toString("latin1"));
  }
}

function digest(request: string): string {
  return createHash("sha256").update(request).digest("binary");
}
