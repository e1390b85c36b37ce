import { dispatchInputsOf, mapping, parseWorkflow, triggersOf } from "./yaml.ts";

/** Why a workflow cannot be started by hand with no inputs; null when it can. It goes after the file's name. */
export function whyNotDispatchable(yamlText: string): string | null {
  const workflow = mapping(parseWorkflow(yamlText));
  if (!workflow.on) return "is not a valid workflow on the default branch.";
  if (!("workflow_dispatch" in triggersOf(workflow)))
    return "cannot be dispatched. Add `workflow_dispatch:` under its `on:`.";
  const needed = Object.entries(dispatchInputsOf(workflow)).find(
    ([, input]) => mapping(input).required === true && mapping(input).default === undefined,
  );
  return needed ? `requires the input \`${needed[0]}\`. Give it a default.` : null;
}
