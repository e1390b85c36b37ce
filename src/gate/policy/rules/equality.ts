import { returnedBy } from "../functions.ts";
import type { Rule } from "../rule.ts";
import { forbidAdding, type Hit } from "../signs.ts";
import { lastStartingBy } from "../source.ts";

/** A comparison with one answer makes every assertion about its objects pass. */
function alwaysAnswers(answer: RegExp): (hit: Hit) => boolean {
  return ({ source, functions, end }) => {
    const method = lastStartingBy(functions, end - 1);
    return (
      method !== undefined &&
      end <= method.bodyStart &&
      returnedBy(source, method).every((value) => answer.test(value))
    );
  };
}

export const makesAlwaysEqual: Rule = forbidAdding("makes objects equal to anything", [
  {
    pattern: /\b(?:__eq__|equals|eq|Equals?|isEqual|asymmetricMatch)\b/,
    when: alwaysAnswers(
      /^(?:true|1|1 ==+ 1|\w+ instanceof \w+|isinstance\([^()]*\))$|(?:\|\||\bor) true$|^true (?:\|\||or)/i,
    ),
  },
  { pattern: /\b(?:__ne__|ne)\b/, when: alwaysAnswers(/^false$/i) },
  { pattern: /\bcompareTo\b/, when: alwaysAnswers(/^0$/) },
  {
    pattern:
      /__eq__["']?(?: ?=|:|,) ?lambda[^:\n]{0,40}: ?True\b|\b(?:addEqualityTesters|addCustomEqualityTester|Comparer)\([^;]{0,120}?(?:=>|return) true\b(?![^;]{0,80}\b(?:false|undefined))/,
    view: "text",
  },
]);
