import { type Diagnostic, Diagnostics, positionOf } from "../diagnostics.ts";
import type { Report } from "../reader.ts";

/** The position as Maven, Kotlin 1, and javac or Kotlin 2 print it. */
const LOCATED =
  /^((?:file:\/\/\/?)?(?:\/?[A-Z]:)?[^:,]+\.(?:java|kts?|scala|groovy)):(?:\[(\d{1,9})(?:,(\d{1,9}))?\]| \((\d{1,9}), (\d{1,9})\):?|(\d{1,9})(?::(\d{1,9}))?:?) (?:error: )?(.+)$/;
const SYMBOL = /^symbol *: +(.+)$/;
/** javac quotes the source and points at it before it names the symbol. */
const LINES_TO_SYMBOL = 3;

/** Errors in JVM source files, whichever build tool relays them. */
export class SourceErrors {
  readonly #report: Report;
  readonly #diagnostics: Diagnostics;
  #lacksSymbol: Diagnostic | null = null;
  #linesLeft = 0;

  constructor(report: Report) {
    this.#report = report;
    this.#diagnostics = new Diagnostics(report);
  }

  get wantsMore(): boolean {
    return this.#lacksSymbol !== null;
  }

  /** Returns whether the line is such an error. */
  read(body: string): boolean {
    const match = LOCATED.exec(body);
    if (!match) return false;
    this.#end();
    const diagnostic = {
      path: match[1] ?? "",
      position: positionOf(match[2] ?? match[4] ?? match[6], match[3] ?? match[5] ?? match[7]),
      // javac numbers captured wildcards in the order in which it meets them.
      message: (match[8] ?? "").replace(/(capture|CAP)#\d+/g, "$1"),
    };
    if (diagnostic.message === "cannot find symbol") this.#lacksSymbol = diagnostic;
    else this.#diagnostics.hold(diagnostic);
    this.#linesLeft = LINES_TO_SYMBOL;
    this.#report.highlight("failure");
    return true;
  }

  readContinuation(body: string): void {
    if (!this.#lacksSymbol) return;
    const symbol = SYMBOL.exec(body)?.[1];
    if (symbol !== undefined) this.#lacksSymbol.message += `: ${symbol}`;
    if (symbol !== undefined || --this.#linesLeft === 0) this.#end();
  }

  /** For errors that did not stop the build. */
  discard(): void {
    this.#lacksSymbol = null;
    this.#diagnostics.discard();
  }

  flush(): void {
    this.#end();
    this.#diagnostics.release();
  }

  #end(): void {
    if (this.#lacksSymbol) this.#diagnostics.hold(this.#lacksSymbol);
    this.#lacksSymbol = null;
  }
}
