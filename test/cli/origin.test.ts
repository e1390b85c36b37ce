import { expect, test } from "vitest";
import { findOrigin } from "../../src/entry/cli/origin.ts";

test.each([
  "acme/shop.js",
  "github.com/acme/shop.js",
  "https://github.com/acme/shop.js.git",
  "https://user:password@GitHub.com/acme/shop.js/",
  "git@github.com:acme/shop.js.git",
  "ssh://git@ssh.github.com:443/acme/shop.js.git",
])("%s is on github.com", async (GH_REPO) => {
  expect(await findOrigin({ GH_REPO, GH_TOKEN: "own", GITHUB_TOKEN: "other" })).toEqual({
    name: { owner: "acme", repo: "shop.js" },
    apiUrl: "https://api.github.com",
    token: "own",
  });
});

test.each(["git@gitlab.example:acme/shop.git", "https://github.com.example/acme/shop", "/srv/git/acme/shop"])(
  "%s is not",
  async (GH_REPO) => {
    expect(await findOrigin({ GH_REPO })).toBeNull();
  },
);
