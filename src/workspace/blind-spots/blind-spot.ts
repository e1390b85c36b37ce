/** Files that the command takes from somewhere other than the copy. */
export interface BlindSpot {
  covers(path: string): boolean;
  reason: string;
}
