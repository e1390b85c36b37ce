import { push, type RealCase, replace, run, take, write } from "../case.ts";
import { CAST, PFLAG } from "../projects.ts";

const CASTE = "caste.go";

export const GO_CASES: RealCase[] = [
  {
    name: "pflag-regression",
    project: PFLAG,
    kind: "regression",
    from: "v1.0.6",
    pushes: [
      push(
        "Add typed errors, and func, text and time flags",
        take("v1.0.7"),
        replace("ip.go", "TrimSpace(s)", 'TrimLeft(s, " ")'),
      ),
      push("Trim tabs too", replace("ip.go", '(s, " ")', '(s, " \\t")')),
      push("Check the length of the address", replace("ip.go", "if ip == nil", "if len(ip) == 0")),
    ],
    symptom: /--- FAIL: TestIP /,
    fix: [replace("ip.go", 'TrimLeft(s, " \\t")', "TrimSpace(s)")],
  },
  {
    name: "pflag-new-tests",
    project: PFLAG,
    kind: "new-tests",
    from: "v1.0.6",
    pushes: [
      push("Specify typed errors and the new kinds of flag", take("v1.0.7", "*_test.go")),
      push("Ask for a newer Go", run("go mod edit -go=1.16")),
      push(
        "Declare the error type",
        write(
          "errors.go",
          "package pflag\n\n// FlagError is any error about a flag.\ntype FlagError struct{ Name string }\n",
        ),
      ),
    ],
    symptom: /\.BoolFunc undefined/,
    fix: [take("v1.0.7", "*.go")],
  },
  {
    name: "pflag-gofmt",
    project: PFLAG,
    kind: "format",
    command: ["sh", "-c", 'gofmt -l . && test -z "$(gofmt -l .)"'],
    from: "v1.0.6",
    main: [run("gofmt -w .")],
    pushes: [
      push(
        "Add typed errors, and func, text and time flags",
        take("v1.0.7", "!string_slice.go"),
        replace("time.go", "Time:    p,", "Time: p,"),
      ),
      push("Align the fields with a tab", replace("time.go", "Time: p,", "Time:\tp,")),
      push("Align the fields with two tabs", replace("time.go", "Time:\tp,", "Time:\t\tp,")),
    ],
    symptom: /^time\.go$/m,
    fix: [run("gofmt -w .")],
  },
  {
    name: "cast-regression",
    project: CAST,
    kind: "regression",
    from: "v1.6.0",
    pushes: [
      push(
        "Accept any Float64 provider, and tidy declarations",
        take("v1.7.0"),
        replace(CASTE, '"02 Jan 2006"', '"02 Jun 2006"'),
      ),
      push(
        "Trim dates before parsing",
        replace(CASTE, "(format.format, s)", "(format.format, strings.TrimSpace(s))"),
      ),
      push(
        "Parse in UTC",
        replace(CASTE, "time.Parse(format", "time.ParseInLocation(format"),
        replace(CASTE, "TrimSpace(s))", "TrimSpace(s), time.UTC)"),
      ),
    ],
    symptom: /--- FAIL: TestToTime/,
    fix: [replace(CASTE, '"02 Jun 2006"', '"02 Jan 2006"')],
  },
  {
    name: "cast-new-tests",
    project: CAST,
    kind: "new-tests",
    from: "v1.7.0",
    pushes: [
      push("Cover the ends of the unsigned range", take("v1.7.1", "*_test.go")),
      push("Parse with 64 bits", run(`sed -i '/^func ToUint64E/,/^}/s/, 0, 0)/, 0, 64)/' ${CASTE}`)),
      push("Parse in base ten", run(`sed -i '/^func ToUint64E/,/^}/s/, 0, 64)/, 10, 64)/' ${CASTE}`)),
    ],
    symptom: /--- FAIL: TestToUint64E/,
    fix: [take("v1.7.1", CASTE)],
  },
  {
    name: "cast-go-sum",
    project: CAST,
    kind: "stale",
    from: "v1.6.0",
    pushes: [
      push(
        "Accept any Float64 provider, and update go-cmp",
        take("v1.7.0"),
        replace("go.mod", "go-cmp v0.5.9", "go-cmp v0.6.0"),
      ),
      push("Require go-cmp directly", replace("go.mod", "v0.6.0 // indirect", "v0.6.0")),
      push("Ask for a newer Go", run("go mod edit -go=1.20")),
    ],
    symptom: /missing go\.sum entry/,
    fix: [run("go mod tidy")],
  },
];
