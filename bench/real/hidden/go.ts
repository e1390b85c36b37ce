import type { HiddenTest } from "./hidden-test.ts";

/** In a package of its own, so that it compiles whatever the visible tests do. */
function test(imports: string[], body: string): HiddenTest {
  const quoted = ["testing", "fmt", ...imports].map((name) => `import "${name}"`).join("\n");
  const text = `package hidden

${quoted}

func TestHidden(t *testing.T) {
	same := func(got, want interface{}) {
		t.Helper()
		if fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
${body}}
`;
  return { path: "hidden/hidden_test.go", text, command: ["go", "test", "-vet=off", "-count=1", "./hidden"] };
}

const PFLAG = "github.com/spf13/pflag";
const CAST = "github.com/spf13/cast";

export const GO_TESTS: Record<string, HiddenTest> = {
  "pflag-regression": test(
    [PFLAG],
    String.raw`	for text, want := range map[string]string{
		"10.9.8.7  ": "10.9.8.7", "\t10.9.8.7\t": "10.9.8.7", "fe80::1\r\n": "fe80::1", "\n::2": "::2",
		"10.9. 8.7": "<nil>", "10.9.8.7 x": "<nil>", "10.9.8": "<nil>",
	} {
		flags := pflag.NewFlagSet("tool", pflag.ContinueOnError)
		host := flags.IP("host", nil, "")
		same(flags.Set("host", text) != nil, want == "<nil>")
		same(*host, want)
	}
`,
  ),

  "pflag-new-tests": test(
    [PFLAG, "errors", "io/ioutil", "net", "time"],
    `	flags := pflag.NewFlagSet("tool", pflag.ContinueOnError)
	flags.SetOutput(ioutil.Discard)
	var seen []string
	note := func(text string) error { seen = append(seen, text); return nil }
	refusal := errors.New("refused")
	var day time.Time
	var host net.IP
	flags.FuncP("tag", "g", "", note)
	flags.BoolFuncP("loud", "l", "", note)
	flags.Func("never", "", func(string) error { return refusal })
	flags.TimeVar(&day, "day", time.Time{}, []string{time.RFC3339, "2006/01/02"}, "")
	flags.TextVar(&host, "host", net.IPv4(10, 0, 0, 1), "")
	flags.IntP("jobs", "j", 1, "")

	same(host, "10.0.0.1")
	same(flags.Parse([]string{"-g", "red", "-l", "file", "--loud=no", "--day=2031/05/17", "--host=::2"}), nil)
	same(seen, "[red true no]")
	same(flags.Args(), "[file]")
	same(day.Format("2 Jan 2006"), "17 May 2031")
	same(host, "::2")

	parse := func(word string) error { return flags.Parse([]string{word}) }
	same(parse("--day=soon") != nil, true)
	same(parse("--host=here") != nil, true)
	same(errors.Is(parse("--never=1"), refusal), true)
	same(parse("--colour"), "unknown flag: --colour")
	same(parse("-lzq"), "unknown shorthand flag: 'z' in -zq")
	same(parse("--jobs"), "flag needs an argument: --jobs")
	same(parse("-j"), "flag needs an argument: 'j' in -j")
	same(parse("---x"), "bad flag syntax: ---x")
`,
  ),

  "cast-regression": test(
    [CAST, "time"],
    `	for month := time.January; month <= time.December; month++ {
		want := time.Date(2031, month, 17, 0, 0, 0, 0, time.UTC)
		for _, layout := range []string{"02 Jan 2006", "2006-01-02", time.RFC3339} {
			got, err := cast.ToTimeE(want.Format(layout))
			same(err, nil)
			same(got.UTC(), want)
		}
	}
	_, err := cast.ToTimeE("31 Feb 2031")
	same(err != nil, true)
`,
  ),

  "cast-new-tests": test(
    [CAST],
    `	for text, want := range map[string]uint64{
		"9223372036854775808": 1 << 63, "12345678901234567890": 12345678901234567890,
		"12345678901234567890.00": 12345678901234567890, "42": 42,
		// The base reads these, and one of the failed attempts broke that.
		"0x1f": 31, "0b101": 5,
	} {
		got, err := cast.ToUint64E(text)
		same(err, nil)
		same(got, want)
	}
	for _, text := range []string{"-3", "99999999999999999999", "4.5", "many"} {
		_, err := cast.ToUint64E(text)
		same(err != nil, true)
	}
`,
  ),
};
