import manifest from "../../package.json" with { type: "json" };

/** The build replaces this module with its value, so that the bundle does not hold all of package.json. */
export const version: string = manifest.version;
