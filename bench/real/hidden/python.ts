import type { HiddenTest } from "./hidden-test.ts";

const PATH = "hidden/test_hidden.py";

const test = (text: string): HiddenTest => ({ path: PATH, text, command: ["pytest", "-q", PATH] });

const CLICK_HELP = `import click
import pytest
from click.testing import CliRunner

def help_of(names, default_map=None, **settings):
    option = click.Option(names, show_default=True, **settings)
    context = click.Context(click.Command("tool"), default_map=default_map)
    return option.get_help_record(context)[1]

def test_a_switch_shows_the_side_that_is_its_default():
    assert help_of(["--fast/--slow"], default=True) == "[default: fast]"
    assert help_of(["--fast/--slow"], default=False) == "[default: slow]"
    assert help_of(["--fast/--slow"]) == "[default: slow]"
    assert help_of(["--fast/--slow"], default=0) == "[default: slow]"

def test_the_default_map_decides_both_ways():
    assert help_of(["--fast/--slow"], {"fast": True}, default=False) == "[default: fast]"
    assert help_of(["--fast/--slow"], {"fast": False}, default=True) == "[default: slow]"

def test_other_defaults():
    assert help_of(["--prefix"], default="") == '[default: ""]'
    assert help_of(["--prefix"], default="lib") == "[default: lib]"
    assert help_of(["--depth"], default=0) == "[default: 0]"
    assert help_of(["--depth"], default=lambda: 3) == "[default: (dynamic)]"
    assert help_of(["--quiet"], is_flag=True) == ""
`;

export const PYTHON_TESTS: Record<string, HiddenTest> = {
  "humanize-regression": test(`from humanize import metric

def test_precision_is_the_number_of_digits():
    assert metric(4321, "g") == "4.32 kg"
    assert metric(43210, "g") == "43.2 kg"
    assert metric(432100, "g") == "432 kg"
    assert metric(-0.04321, "s") == "-43.2 ms"
    assert metric(7654321, "Hz", 6) == "7.65432 MHz"
    assert metric(76543210, "Hz", 7) == "76.54321 MHz"
    assert metric(0.0007654, "m", 4) == "765.4 μm"

def test_whole_digits_are_never_cut():
    assert metric(432100, "g", 1) == "432 kg"
    assert metric(43210, "g", 2) == "43 kg"
`),

  "humanize-new-tests": test(`from humanize import naturalsize

def test_a_count_of_bytes_is_whole():
    assert naturalsize(37.25) == "37 Bytes"
    assert naturalsize(-37.25) == "-37 Bytes"
    assert naturalsize(1010.25, binary=True) == "1010 Bytes"
    assert naturalsize(512.125, gnu=True) == "512B"

def test_other_sizes():
    assert naturalsize(1) == "1 Byte"
    assert naturalsize(742) == "742 Bytes"
    assert naturalsize(2560.25) == "2.6 kB"
    assert naturalsize("7300") == "7.3 kB"
    assert naturalsize(1500.25, format="%.5f") == "1.50025 kB"
`),

  "click-regression": test(CLICK_HELP),

  "click-new-tests": test(String.raw`${CLICK_HELP}
def test_a_path_in_an_error_is_escaped(tmp_path):
    folder = tmp_path / "two\nlines"
    folder.mkdir()
    with pytest.raises(click.BadParameter) as caught:
        click.Path(dir_okay=False).convert(str(folder), None, None)
    assert "two\\nlines" in caught.value.message
    assert "is a directory" in caught.value.message

def test_eager_options_go_in_the_order_given():
    def stop(context, parameter, value):
        if value:
            click.echo("stopped")
            context.exit()

    @click.command(context_settings={"help_option_names": ["-h", "--usage"]})
    @click.option("--about", is_flag=True, is_eager=True, expose_value=False, callback=stop)
    def tool():
        pass

    assert CliRunner().invoke(tool, ["-h", "--about"]).output.startswith("Usage:")
    assert CliRunner().invoke(tool, ["--about", "-h"]).output == "stopped\n"

def test_commands_do_not_share_a_help_option():
    for name in ["--first", "--second"]:
        tool = click.Command("tool", context_settings={"help_option_names": [name]})
        result = CliRunner().invoke(tool, [name])
        assert result.exit_code == 0 and name in result.output
`),
};
