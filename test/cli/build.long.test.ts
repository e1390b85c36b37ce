import { expect, it } from "vitest";
import { useBundle } from "./bundle.ts";

const { build, file } = useBundle();

it("the program is built the same every time, and the build notices a stale bundle", () => {
  expect(build("--check").status).toBe(0);
  file("dist/left-over.js", "");
  expect(build("--check")).toMatchObject({ status: 1, stderr: expect.stringContaining("is stale") });
});
