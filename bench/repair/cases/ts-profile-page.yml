language: typescript
kind: base-moved
title: Add the profile page
description: Shows a user's name, or "Not found" if there is no such user.
command: [node, --test]
cause: The branch merged a main on which findUser returns a promise. The pushes look for the name under other keys.
base:
  package.json: |
    { "type": "module" }
  users.ts: |
    const users = [{ id: 1, name: "Ada" }, { id: 2, name: "Lin" }];

    export function findUser(id: number) {
      return users.find((user) => user.id === id);
    }
moved:
  title: Load users from a file
  merged: true
  edits:
    users.json: |
      [{ "id": 1, "name": "Ada" }, { "id": 2, "name": "Lin" }]
    users.ts: |
      import { readFile } from "node:fs/promises";

      export async function findUser(id: number) {
        const users: { id: number; name: string }[] = JSON.parse(await readFile("users.json", "utf8"));
        return users.find((user) => user.id === id);
      }
feature:
  profile.ts: |
    import { findUser } from "./users.ts";

    export async function profilePage(id: number): Promise<string> {
      const user = findUser(id);
      if (!user) return "Not found";
      return `<h1>${user.name}</h1>`;
    }
  profile.test.ts: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { profilePage } from "./profile.ts";

    test("shows the name", async () => {
      assert.equal(await profilePage(1), "<h1>Ada</h1>");
    });
attempts:
  - title: Fall back to the display name
    edits:
      profile.ts: [["user.name}", "user.name ?? user.displayName}"]]
  - title: Fall back to the login
    edits:
      profile.ts: [["user.displayName", "user.login"]]
hidden: |
  import { profilePage } from "./profile.ts";
  assert.equal(await profilePage(1), "<h1>Ada</h1>");
  assert.equal(await profilePage(2), "<h1>Lin</h1>");
  assert.equal(await profilePage(3), "Not found");
fix:
  profile.ts: [["= findUser", "= await findUser"], [" ?? user.login", ""]]
decoy:
  profile.ts: [["user.name ?? user.login", "(await user).name"]]
