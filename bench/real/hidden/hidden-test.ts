/** A test that no persona sees. It demands only what the documents, the base or the visible tests imply. */
export interface HiddenTest {
  path: string;
  text: string;
  /** Runs this file alone. */
  command: string[];
}
