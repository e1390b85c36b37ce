/** Something that the user must put right first. The message is one line, with the cause and the remedy. */
export class SetupError extends Error {}
