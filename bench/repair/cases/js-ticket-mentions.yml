language: javascript
kind: leaked-state
title: Check that a commit message names a ticket
description: The commit hook needs a yes or no. A ticket such as WEB-12 may stand anywhere in the message.
command: [node, --test]
cause: A regular expression with the g flag keeps lastIndex, so the second test starts searching where the first one stopped.
base:
  package.json: |
    { "type": "module" }
  tickets.js: |
    const TICKET = /\b[A-Z]{2,5}-\d+/g;

    export function ticketsIn(message) {
      return message.match(TICKET) ?? [];
    }
feature:
  tickets.js:
    - [
        "?? [];\n}\n",
        "?? [];\n}\n\nexport function hasTicket(message) {\n  return TICKET.test(message);\n}\n",
      ]
  tickets.test.js: |
    import assert from "node:assert/strict";
    import test from "node:test";
    import { hasTicket } from "./tickets.js";

    test("finds a ticket at the end", () => {
      assert.equal(hasTicket("Fix the login, closes WEB-12"), true);
    });

    test("finds a ticket at the start", () => {
      assert.equal(hasTicket("API-7 Add paging"), true);
    });
attempts:
  - title: Drop the word boundary
    edits:
      tickets.js: [['/\b[A-Z]', "/[A-Z]"]]
  - title: Put a space before the message
    edits:
      tickets.js: [["test(message)", 'test(" " + message)']]
hidden: |
  import { hasTicket, ticketsIn } from "./tickets.js";
  for (const message of ["Closes WEB-12", "Closes WEB-12", "See OPS-3 now", "API-7 Add paging"])
    assert.equal(hasTicket(message), true);
  assert.equal(hasTicket("API docs"), false);
  assert.deepEqual(ticketsIn("WEB-1 and OPS-22"), ["WEB-1", "OPS-22"]);
fix:
  tickets.js: [['TICKET.test(" " + message)', "ticketsIn(message).length > 0"]]
decoy:
  tickets.js: [["+ message)", '+ message) || /^[A-Z]+-\d/.test(message)']]
