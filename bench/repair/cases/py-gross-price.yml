language: python
kind: base-moved
title: Show prices with VAT
description: Needed for the launch in Switzerland and Norway. Finance keeps the rates.
command: [python3, -m, unittest]
cause: The new countries' rates reached main after the branch left it. The pushes only change how the country is spelt.
base:
  vat.py: |
    PER_MILLE = {
        "DE": 190,
        "FR": 200,
    }
  test_vat.py: |
    import unittest

    from vat import PER_MILLE


    class VatTest(unittest.TestCase):
        def test_rates_are_plausible(self):
            self.assertLess(max(PER_MILLE.values()), 300)
moved:
  title: Add the rates for the launch
  merged: false
  edits:
    vat.py: [['    "DE"', "    \"CH\": 81,\n    \"DE\""], ["200,\n", "200,\n    \"NO\": 250,\n"]]
feature:
  prices.py: |
    from vat import PER_MILLE


    def gross(cents, country):
        return cents + cents * PER_MILLE[country] // 1000
  test_prices.py: |
    import unittest

    from prices import gross


    class PricesTest(unittest.TestCase):
        def test_gross(self):
            self.assertEqual(gross(2000, "DE"), 2380)
            self.assertEqual(gross(2000, "CH"), 2162)
attempts:
  - title: Upper-case the country
    edits:
      prices.py: [["[country]", "[country.upper()]"]]
  - title: Strip the country too
    edits:
      prices.py: [["country.upper()", "country.strip().upper()"]]
hidden: |
  from prices import gross
  assert [gross(1000, country) for country in ("CH", "DE", "FR", "NO")] == [1081, 1190, 1200, 1250]
fix:
  vat.py: [['    "DE"', "    \"CH\": 81,\n    \"DE\""], ["200,\n", "200,\n    \"NO\": 250,\n"]]
decoy:
  prices.py: [["[country.strip().upper()]", ".get(country, 81)"]]
