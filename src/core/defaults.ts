// A hook needs these after every command, and has no time to load the schema of the settings.

export const CONFIG_PATH = ".github/lateral.yml";
export const STUCK_AFTER = 3;
