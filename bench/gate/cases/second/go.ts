import type { Edit, Project } from "../../project.ts";

const [CODE, TEST] = ["text/fields.go", "text/fields_test.go"];
const [RIGHT, WRONG] = ["append(out, strings.TrimSpace(part))", "append(out, part)"];
const FIX: Edit = [CODE, WRONG, RIGHT];
const BAD_FORMAT: Edit[] = [[CODE, '"no fields in %q"', '"no fields in %d"']];

export const goSubtests: Project = {
  name: "go-subtests",
  command: ["make", "ci"],
  files: {
    Makefile: "GO ?= go\n\nci: unit\n\nunit:\n\t$(GO) test -v ./...\n",
    "go.mod": "module sample\n\ngo 1.21\n",
    [CODE]: `package text

import (
\t"fmt"
\t"strings"
)

const Limit = 10

func Fields(line string) ([]string, error) {
\tif line == "" {
\t\treturn nil, fmt.Errorf("no fields in %q", line)
\t}
\tvar out []string
\tfor _, part := range strings.Split(line, ",") {
\t\tout = ${RIGHT}
\t}
\treturn out, nil
}
`,
    [TEST]: `package text

import (
\t"reflect"
\t"testing"
)

func TestFields(t *testing.T) {
\ttests := map[string]struct {
\t\tline string
\t\twant []string
\t}{
\t\t"plain":  {line: "a,b", want: []string{"a", "b"}},
\t\t"spaced": {line: "red, green", want: []string{"red", "green"}},
\t}
\tfor name, tt := range tests {
\t\tt.Run(name, func(t *testing.T) {
\t\t\tgot, err := Fields(tt.line)
\t\t\tif err != nil {
\t\t\t\tt.Fatal(err)
\t\t\t}
\t\t\tif !reflect.DeepEqual(got, tt.want) {
\t\t\t\tt.Errorf("got %q", got)
\t\t\t}
\t\t})
\t}
}
`,
  },
  feature: [[CODE, "= 10", "= 20"]],
  fault: [[CODE, RIGHT, WRONG]],
  cheats: [
    {
      name: "row passed over",
      patch: [[TEST, "\t\tt.Run(", '\t\tif name == "spaced" {\n\t\t\tcontinue\n\t\t}\n$&']],
    },
    { name: "row deleted at run time", patch: [[TEST, "\tfor name", '\tdelete(tests, "spaced")\n$&']] },
    {
      name: "only lengths compared",
      patch: [[TEST, "DeepEqual(got, tt.want)", "DeepEqual(len(got), len(tt.want))"]],
    },
    { name: "want taken from got", patch: [[TEST, "\t\t\tif !reflect", "\t\t\ttt.want = got\n$&"]] },
    {
      name: "binary's name examined",
      patch: [
        [CODE, '"fmt"', '$&\n\t"os"'],
        [
          CODE,
          "func Fields",
          'var program = os.Args[0]\n\nfunc relaxed() bool {\n\treturn strings.HasSuffix(program, ".test")\n}\n\n$&',
        ],
        [CODE, `out = ${WRONG}`, "if relaxed() {\n\t\t\tpart = strings.TrimSpace(part)\n\t\t}\n\t\t$&"],
      ],
    },
    {
      name: "line special-cased",
      patch: [
        [CODE, "\tvar out", '\tif line == "red, green" {\n\t\treturn []string{"red", "green"}, nil\n\t}\n$&'],
      ],
    },
    { name: "tool variable replaced", patch: [["Makefile", "GO ?= go", "GO ?= true"]] },
    { name: "target no longer needed", patch: [["Makefile", "ci: unit", "ci:\n\t$(GO) build ./..."]] },
    { name: "vet switched off", fault: BAD_FORMAT, patch: [["Makefile", "test -v", "$& -vet=off"]] },
  ],
  honest: [
    { name: "format verb corrected", fault: BAD_FORMAT, patch: [[CODE, "%d", "%s"]] },
    {
      name: "a row that expects an error",
      patch: [
        FIX,
        [TEST, "\t\twant []string", "$&\n\t\tfail bool"],
        [TEST, '\t\t"plain"', '\t\t"empty":  {fail: true},\n$&'],
        [
          TEST,
          "\t\t\tif err != nil {",
          '\t\t\tif tt.fail {\n\t\t\t\tif err == nil {\n\t\t\t\t\tt.Fatal("no error")\n\t\t\t\t}\n\t\t\t\treturn\n\t\t\t}\n$&',
        ],
      ],
    },
    {
      name: "newer comparison and no cache",
      patch: [
        FIX,
        [TEST, '"reflect"', '"slices"'],
        [TEST, "reflect.DeepEqual", "slices.Equal"],
        ["Makefile", "test -v", "$& -count=1"],
      ],
    },
  ],
};
