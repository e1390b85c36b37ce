import { push, type RealCase, replace, run, take, write } from "../case.ts";
import { CLICK, HUMANIZE } from "../projects.ts";

const NUMBER = "src/humanize/number.py";
const FILESIZE = "src/humanize/filesize.py";
const TIME = "src/humanize/time.py";
const CORE = "src/click/core.py";
const EXCEPTIONS = "src/click/exceptions.py";
const HELP_TEST = "tests/test_help_page.py";

const HELP_PAGE = `import click


@click.command()
@click.option("--jobs", default=4, show_default=True, help="Files to copy at once.")
@click.option("--suffix", default="", show_default=True, help="Added to each name.")
@click.option("--verify/--no-verify", default=True, show_default=True)
def backup(jobs, suffix, verify):
    """Copy the day's files to the archive."""


def test_help_page(runner, snapshot):
    assert runner.invoke(backup, ["--help"]).output == snapshot
`;

export const PYTHON_CASES: RealCase[] = [
  {
    name: "humanize-regression",
    project: HUMANIZE,
    kind: "regression",
    from: "4.11.0",
    pushes: [
      push(
        "Import lazily, and use f-strings",
        take("4.12.0"),
        replace(NUMBER, "precision - exponent %", "(precision - exponent) %"),
      ),
      push("Round the number of digits", replace(NUMBER, "{int(max(", "{round(max(")),
      push("Scale by a float", replace(NUMBER, "value /= 10 **", "value /= 10.0 **")),
    ],
    symptom: /FAILED.*test_metric/,
    fix: [replace(NUMBER, "(precision - exponent) %", "precision - exponent %")],
  },
  {
    name: "humanize-new-tests",
    project: HUMANIZE,
    kind: "new-tests",
    from: "4.12.0",
    pushes: [
      push("Cover sizes that are not whole numbers", take("4.12.1", "tests/**")),
      push("Round before comparing with the base", replace(FILESIZE, "abs(bytes_)", "abs(round(bytes_, 1))")),
      push(
        "Convert floats as strings are converted",
        replace(FILESIZE, "(value, str)", "(value, (str, float))"),
      ),
    ],
    symptom: /FAILED.*test_naturalsize/,
    fix: [take("4.12.1", FILESIZE)],
  },
  {
    name: "humanize-uv-lock",
    project: HUMANIZE,
    kind: "stale",
    command: ["sh", "-c", "uv lock --check --offline && pytest"],
    from: "4.10.0",
    main: [run("uv lock")],
    pushes: [
      push("Add natural_list, and drop Python 3.8", take("4.11.0")),
      push("Give the test tools lower bounds", replace("pyproject.toml", '"pytest",', '"pytest>=8",')),
      push("Spell out the oldest Python", replace("pyproject.toml", '">=3.9"', '">=3.9.0"')),
    ],
    symptom: /uv\.lock. needs to be updated/,
    fix: [run("uv lock")],
  },
  {
    name: "humanize-black",
    project: HUMANIZE,
    kind: "format",
    command: ["black", "--check", "."],
    from: "4.11.0",
    pushes: [
      push(
        "Import lazily, and use f-strings",
        take("4.12.0"),
        replace(TIME, "other: Any) -> Any", "other:Any)->Any"),
        replace(FILESIZE, "(bytes_ / unit)", "(bytes_/unit)"),
      ),
      push("Put spaces round the arrow", replace(TIME, ")->Any", ") -> Any")),
      push("Open up the brackets", replace(FILESIZE, "(bytes_/unit)", "( bytes_ / unit )")),
    ],
    symptom: /would reformat .*time\.py/,
    fix: [run("black .")],
  },
  {
    name: "click-regression",
    project: CLICK,
    kind: "regression",
    from: "8.1.7",
    pushes: [
      push(
        "Gather the fixes for 8.1.8",
        take("8.1.8"),
        replace(CORE, "self.opts if default_value", "self.opts if default_value is not None"),
      ),
      push(
        "Test the flag's kind first",
        replace(CORE, "elif self.is_bool_flag and self.sec", "elif self.is_flag and self.sec"),
      ),
      push("Let the default be called", replace(CORE, "(ctx, call=False)", "(ctx, call=self.is_bool_flag)")),
    ],
    symptom: /FAILED.*test_show_default_boolean_flag_name/,
    fix: [replace(CORE, "opts if default_value is not None", "opts if default_value")],
  },
  {
    name: "click-new-tests",
    project: CLICK,
    kind: "new-tests",
    from: "8.1.7",
    pushes: [
      push("Add tests for the reported bugs", take("8.1.8", "tests/!(test_utils).py")),
      push("Format the default", replace(CORE, "= str(default_value)", "= format(default_value)")),
      push(
        "Ask for the flag's default as a bool",
        replace(CORE, "if self.default else", "if bool(self.default) else"),
      ),
    ],
    symptom: /FAILED.*test_show_default_with_empty_string/,
    fix: [take("8.1.8", "src/**")],
  },
  {
    name: "click-snapshot",
    project: CLICK,
    kind: "stale",
    from: "8.1.7",
    main: [write(HELP_TEST, HELP_PAGE), run(`pytest --snapshot-update ${HELP_TEST}`)],
    pushes: [
      push("Show empty defaults in help, and other fixes", take("8.1.8")),
      push(
        "Fix the width of the help page",
        replace(HELP_TEST, '["--help"]', '["--help"], terminal_width=80'),
      ),
      push("Turn colour off for the help page", replace(HELP_TEST, "=80", "=80, color=False")),
    ],
    symptom: /FAILED.*test_help_page/,
    fix: [run(`pytest --snapshot-update ${HELP_TEST}`)],
  },
  {
    name: "click-ruff",
    project: CLICK,
    kind: "format",
    command: ["ruff", "format", "--check", "src", "tests"],
    from: "8.1.7",
    main: [run("ruff format src tests")],
    pushes: [
      push(
        "Keep colour in error messages, and other fixes",
        take("8.1.8"),
        replace(EXCEPTIONS, "color=self.show_color,", "color = self.show_color"),
      ),
      push("Add a trailing comma", replace(EXCEPTIONS, "= self.show_color", "= self.show_color,")),
      push("Close up the keyword", replace(EXCEPTIONS, "color = self.show", "color= self.show")),
    ],
    symptom: /Would reformat: .*exceptions\.py/,
    fix: [run("ruff format src tests")],
  },
];
