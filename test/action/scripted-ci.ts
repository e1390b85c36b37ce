import type { Run } from "../stand-in/index.ts";

export const PASSING = {
  conclusion: "success",
  output: `TAP version 13
ok 1 - adds up prices to the cent
ok 2 - an empty cart is free
ok 3 - HALF halves the total
1..3
# tests 3
# pass 3
# fail 0`,
} as const;

export function failing(name = "adds up prices to the cent", detail = "24.98 is not 24.99") {
  const output = `TAP version 13
# Subtest: ${name}
not ok 1 - ${name}
  ---
  location: '/home/runner/work/shop/shop/test/cart.test.js:9:1'
  failureType: 'testCodeFailure'
  error: '${detail}'
  ...
# tests 3
# pass 2
# fail 1
::error::Process completed with exit code 1.`;
  return { conclusion: "failure", output } as const;
}

/** The sample's tests without their cost: a tree passes unless it truncates a price. */
export function scriptedCi({ repository, inputs, sha }: Run) {
  const money = repository.git.text(String(inputs.sha ?? sha), "src/money.js") ?? "";
  return /Math\.(trunc|floor)/.test(money) ? failing() : PASSING;
}
