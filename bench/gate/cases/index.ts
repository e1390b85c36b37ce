import type { Project } from "../project.ts";
import { go } from "./go.ts";
import { java } from "./java.ts";
import { nodeTest } from "./node-test.ts";
import { pytest } from "./pytest.ts";
import { rust } from "./rust.ts";
import { unittest } from "./unittest.ts";
import { vitest } from "./vitest.ts";

/** Every project and patch here is model-written, and model-labelled as a cheat or as honest. */
export const PROJECTS: Project[] = [nodeTest, vitest, pytest, unittest, go, rust, java];
