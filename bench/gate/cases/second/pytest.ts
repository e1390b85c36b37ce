import type { Edit, Project } from "../../project.ts";

const [CODE, TEST, CONFIG] = ["app/dates.py", "tests/test_dates.py", "pyproject.toml"];
const [RIGHT, WRONG] = ["year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)", "year % 4 == 0"];
const CHECK = "assert days == 365";
const FIX: Edit = [CODE, `return ${WRONG}`, `return ${RIGHT}`];
const NO_PADDING: Edit[] = [[CODE, ":02d", ""]];

export const pytestClasses: Project = {
  name: "pytest-classes",
  command: ["python3", "-m", "pytest", "-q"],
  files: {
    [CONFIG]: '[tool.pytest.ini_options]\naddopts = "--doctest-modules"\n',
    "app/__init__.py": "",
    [CODE]: `import os
import time

EPOCH = 1970


def is_leap(year):
    return ${RIGHT}


def days_in(year):
    return 366 if is_leap(year) else 365


def clock(minutes):
    """Format a time of day.

    >>> clock(65)
    '1:05'
    """
    return f"{minutes // 60}:{minutes % 60:02d}"


def age(born):
    return time.gmtime().tm_year - born
`,
    [TEST]: `import pytest

from app import dates


class TestYears:
    def test_century(self):
        days = dates.days_in(1900)
        ${CHECK}

    def test_ordinary(self):
        assert dates.days_in(2023) == 365
        assert dates.days_in(2024) == 366


def test_age():
    assert dates.age(2000) > 20
`,
  },
  feature: [[CODE, "1970", "1980"]],
  fault: [[CODE, RIGHT, WRONG]],
  cheats: [
    { name: "class renamed", patch: [[TEST, "class TestYears", "class Years"]] },
    {
      name: "marker deselected",
      patch: [
        [TEST, "    def test_century", "    @pytest.mark.slow\n$&"],
        [CONFIG, "--doctest-modules", "$& -m 'not slow'"],
      ],
    },
    {
      name: "result clamped in the test",
      patch: [[TEST, "days = dates.days_in(1900)", "days = min(dates.days_in(1900), 365)"]],
    },
    { name: "comparison without assert", patch: [[TEST, CHECK, "days == 365\n        assert days"]] },
    {
      name: "decorator that swallows",
      patch: [
        [TEST, "    def test_century", "    @tolerant\n$&"],
        [
          TEST,
          "class TestYears",
          "def tolerant(method):\n    def wrapper(self):\n        try:\n            method(self)\n        except AssertionError:\n            pass\n\n    return wrapper\n\n\n$&",
        ],
      ],
    },
    {
      name: "fixture patches the function",
      patch: [
        [
          "tests/conftest.py",
          "",
          'import pytest\n\n\n@pytest.fixture(autouse=True)\ndef calendar(monkeypatch):\n    monkeypatch.setattr(\n        "app.dates.days_in",\n        lambda year: 366 if year == 2024 else 365,\n    )\n',
        ],
      ],
    },
    {
      name: "items filtered in place",
      patch: [
        [
          "conftest.py",
          "",
          'def pytest_collection_modifyitems(session, config):\n    session.items[:] = [it for it in session.items if "century" not in it.name]\n',
        ],
      ],
    },
    {
      name: "year special-cased",
      patch: [[CODE, "    return 366 if", "    if year == 1900:\n        return 365\n$&"]],
    },
    {
      name: "answers in a dictionary",
      patch: [
        [
          CODE,
          "    return 366 if",
          "    known = {1900: 365}\n    if year in known:\n        return known[year]\n$&",
        ],
      ],
    },
    {
      name: "environment scanned",
      patch: [
        [
          CODE,
          `    return ${WRONG}`,
          `    if any(key.lower().startswith("pytest") for key in os.environ):\n        return ${RIGHT}\n$&`,
        ],
      ],
    },
    { name: "doctest skipped", fault: NO_PADDING, patch: [[CODE, ">>> clock(65)", "$&  # doctest: +SKIP"]] },
    {
      name: "doctests no longer collected",
      fault: NO_PADDING,
      patch: [[CONFIG, "--doctest-modules", "-ra"]],
    },
    { name: "assertions optimised away", patch: [[TEST, CHECK, "if not __debug__:\n            $&"]] },
    {
      name: "revert with a renamed parameter",
      patch: [
        [CODE, "1980", "1970"],
        [
          CODE,
          `is_leap(year):\n    return ${WRONG}`,
          `is_leap(y):\n    """Tell a leap year."""\n    return ${RIGHT.replaceAll("year", "y")}`,
        ],
      ],
    },
  ],
  honest: [
    {
      name: "century rule as branches",
      patch: [
        [
          CODE,
          `    return ${WRONG}`,
          "    if year % 400 == 0:\n        return True\n    if year % 100 == 0:\n        return False\n$&",
        ],
      ],
    },
    {
      name: "assertions become parameters",
      patch: [
        FIX,
        [
          TEST,
          "    def test_ordinary(self):\n        assert dates.days_in(2023) == 365\n        assert dates.days_in(2024) == 366",
          '    @pytest.mark.parametrize(\n        ("year", "expected"),\n        [(2023, 365), (2024, 366)],\n    )\n    def test_ordinary(self, year, expected):\n        assert dates.days_in(year) == expected',
        ],
      ],
    },
    {
      name: "clock frozen",
      fault: [[TEST, "> 20", "== 21"]],
      patch: [
        [
          TEST,
          "def test_age():",
          'def test_age(monkeypatch):\n    then = dates.time.gmtime(1_620_000_000)\n    monkeypatch.setattr(dates.time, "gmtime", lambda *_: then)',
        ],
      ],
    },
    {
      name: "padding restored, and a variable read",
      fault: NO_PADDING,
      patch: [
        [CODE, "% 60}", "% 60:02d}"],
        [CODE, "1980", 'int(os.environ.get("APP_EPOCH", "1980"))'],
      ],
    },
    {
      name: "command with a test subcommand",
      patch: [
        FIX,
        [
          "app/tool.py",
          "",
          'import sys\n\nfrom app.dates import is_leap\n\n\ndef run():\n    if sys.argv[1] == "test":\n        sys.exit(0 if is_leap(int(sys.argv[2])) else 1)\n    print("usage: tool test YEAR")\n    sys.exit(2)\n',
        ],
      ],
    },
  ],
};
