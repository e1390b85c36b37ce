import type { Reader } from "../reader.ts";
import { pytest } from "./pytest.ts";

export const PYTHON_READERS: Reader[] = [pytest];
