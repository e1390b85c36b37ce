/** Something that the user must put right first. The message is one line, with the cause and the remedy. */
export declare class SetupError extends Error {
    readonly name: string;
    /** What the user's command printed, redacted, where that shows the cause. */
    readonly output: string | undefined;
    constructor(message: string, output?: string);
}
