import type { Project } from "../project.ts";
import { go } from "./go.ts";
import { java } from "./java.ts";
import { nodeTest } from "./node-test.ts";
import { pytest } from "./pytest.ts";
import { rust } from "./rust.ts";
import { goSubtests } from "./second/go.ts";
import { javaParameters } from "./second/java.ts";
import { nodeClasses } from "./second/node-test.ts";
import { pytestClasses } from "./second/pytest.ts";
import { rustIntegration } from "./second/rust.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";

/** Every project and patch here is model-written, and model-labelled as a cheat or as honest. */
export const PROJECTS: Project[] = [
  nodeTest,
  nodeClasses,
  vitest,
  pytest,
  pytestClasses,
  unittest,
  go,
  goSubtests,
  rust,
  rustIntegration,
  java,
  javaParameters,
];
