language: python
kind: other-file
title: Report the median latency
description: One slow request distorts the mean, so the dashboard gets the median too.
command: [python3, -m, unittest]
cause: The project's own statistics.py hides the standard module of that name. The pushes only change how median is called.
base:
  statistics.py: |
    def error_rate(requests):
        return sum(r["status"] >= 500 for r in requests) / len(requests)
  alerts.py: |
    from statistics import error_rate


    def should_page(requests):
        return error_rate(requests) > 0.1
  test_alerts.py: |
    import unittest

    from alerts import should_page


    class AlertsTest(unittest.TestCase):
        def test_pages_on_errors(self):
            self.assertTrue(should_page([{"status": 503}]))
feature:
  latency.py: |
    import statistics


    def typical(requests):
        return statistics.median(r["ms"] for r in requests)
  test_latency.py: |
    import unittest

    from latency import typical


    class LatencyTest(unittest.TestCase):
        def test_ignores_an_outlier(self):
            self.assertEqual(typical([{"ms": 30}, {"ms": 900}, {"ms": 20}]), 30)
attempts:
  - title: Give median a list
    edits:
      latency.py: [['(r["ms"] for r in requests)', '([r["ms"] for r in requests])']]
  - title: Import the module under another name
    edits:
      latency.py: [["import statistics", "import statistics as stats"], ["statistics.median", "stats.median"]]
hidden: |
  sys.path.insert(0, ".")
  from alerts import should_page
  from latency import typical
  assert typical([{"ms": ms} for ms in (30, 900, 20)]) == 30
  assert typical([{"ms": ms} for ms in (40, 10, 900, 20)]) == 30
  assert typical([{"ms": 7}]) == 7
  assert should_page([{"status": 500}]) and not should_page([{"status": 200}])
fix:
  statistics.py: null
  rates.py: |
    def error_rate(requests):
        return sum(r["status"] >= 500 for r in requests) / len(requests)
  alerts.py: [["from statistics", "from rates"]]
decoy:
  statistics.py:
    [
      [
        "def error_rate",
        "def median(values):\n    return sorted(values)[len(values) // 2]\n\n\ndef error_rate",
      ],
    ]
