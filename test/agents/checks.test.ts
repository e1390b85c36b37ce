import { expect, test } from "vitest";
import { argvOf, checksIn } from "../../src/triage/agent/checks.ts";

test.each([
  ["npm test 2>&1 | tail -20", "npm test", false],
  ["npm run test", "npm test", true],
  ["npm t || true", "npm test", false],
  ["bash -lc 'npm test | tail'", "npm test", false],
  ["npm install # first\nnpm test", "npm test", true],
  ["cat > a.js <<EOF\nit's\nEOF\nnpm test", "npm test", true],
  [
    "CI=1 timeout 60 npx vitest run src/*.test.ts > out 2>&1; cat out",
    "CI=1 npx vitest run src/*.test.ts",
    false,
  ],
  [
    ". .venv/bin/activate && python -m pytest -k 'a and b'",
    ". .venv/bin/activate && python -m pytest -k 'a and b'",
    true,
  ],
  ["rm -rf out && go test ./... && go vet ./... && git push", "go test ./... && go vet ./...", true],
  ["pytest -n 4 >log", "pytest -n 4", true],
])("%j runs %j", (line, command, ownsStatus) => {
  expect(checksIn(line)).toMatchObject({ command, ownsStatus, folders: [] });
});

test.each([
  "uv run pytest",
  "python tests/dates.py",
  "python manage.py test",
  "./gradlew test",
  "./run_tests.sh",
  ".ci/run",
  "make",
  "cargo +nightly clippy",
  "pnpm -r test:unit",
  "npm run typecheck",
  "bundle exec rspec",
  "vendor/bin/phpunit",
  "docker compose run app pytest",
])("%j is a check", (line) => {
  expect(checksIn(line)?.command).toBe(line);
});

test.each([
  "npm install -D jest",
  "npm ci",
  "npm run dev",
  "pip install pytest",
  "pytest --version",
  "command -v pytest",
  "git commit -m 'fix test'",
  "grep -r pytest tests",
  "cat test.log",
  "echo npm test",
  "test -f x",
  "node -e 'test()'",
  "node build/server.js",
  "make clean",
  "cat > a.sh <<'EOF'\nnpm test\nEOF",
  "git stash && npm test; git stash pop",
  "lateral run -- npm test",
  "",
])("%j is not followed", (line) => {
  expect(checksIn(line)).toBeNull();
});

test("what becomes of the output is noted", () => {
  expect(checksIn("echo 1 > in; make 2>&1 | tee out | tail > end; echo | head")).toMatchObject({
    shown: "end",
    logs: ["1", "end", "out"],
  });
  expect(checksIn("make | grep x | tail")?.shown).toBe("part");
});

test("the folders before a check are kept apart from it", () => {
  expect(checksIn("cd a && (cd 'b c' && npm test)")).toMatchObject({
    command: "npm test",
    folders: ["a", "b c"],
  });
});

test("a line gets a shell only if it needs one, and a pipe cannot hide its status", () => {
  expect(argvOf("pytest -k 'a and b'")).toEqual(["pytest", "-k", "a and b"]);
  for (const line of ["npm test | tail", "CI=1 npm test", "pytest $X", "node --test *.js"])
    expect(argvOf(line)).toEqual(["bash", "-o", "pipefail", "-c", line]);
});
