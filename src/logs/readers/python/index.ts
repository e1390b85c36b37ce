import type { Reader } from "../reader.ts";
import { black } from "./black.ts";
import { pytestCrash } from "./crash.ts";
import { flake8 } from "./flake8.ts";
import { mypy } from "./mypy.ts";
import { pylint } from "./pylint.ts";
import { pytest } from "./pytest.ts";
import { ruff } from "./ruff.ts";
import { unittest } from "./unittest.ts";

export const PYTHON_READERS: Reader[] = [black, pytestCrash, flake8, mypy, pylint, pytest, ruff, unittest];
