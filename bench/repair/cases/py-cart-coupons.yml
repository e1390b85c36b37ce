language: python
kind: leaked-state
title: Let a cart take coupons
description: A coupon takes its percentage off the cart's total. A cart without coupons costs the full price.
command: [python3, -m, unittest]
cause: The default list of coupons is shared by all carts, so one test's coupon is still there in the next.
base:
  cart.py: |
    class Cart:
        def __init__(self, prices):
            self.prices = prices

        def total(self):
            return sum(self.prices)
  test_cart.py: |
    import unittest

    from cart import Cart


    class CartTest(unittest.TestCase):
        def test_total(self):
            self.assertEqual(Cart([300, 700]).total(), 1000)
feature:
  cart.py: |
    class Cart:
        def __init__(self, prices, coupons=[]):
            self.prices = prices
            self.coupons = coupons

        def redeem(self, percent):
            self.coupons.append(percent)

        def total(self):
            amount = sum(self.prices)
            for percent in self.coupons:
                amount -= amount * percent // 100
            return amount
  test_cart.py:
    - - "    def test_total"
      - |2-
            def test_coupon(self):
                cart = Cart([200])
                cart.redeem(10)
                self.assertEqual(cart.total(), 180)

            def test_total
attempts:
  - title: Skip the discount when there are no coupons
    edits:
      cart.py:
        [
          [
            "        for percent",
            "        if not self.coupons:\n            return amount\n        for percent",
          ],
        ]
  - title: Check for no coupons by length
    edits:
      cart.py: [["if not self.coupons:", "if len(self.coupons) == 0:"]]
hidden: |
  from cart import Cart
  first, second = Cart([200]), Cart([500])
  first.redeem(10)
  assert second.total() == 500
  assert first.total() == 180
  assert first.total() == 180
  assert Cart([100]).total() == 100
fix:
  cart.py: [["coupons=[]", "coupons=()"], ["self.coupons = coupons", "self.coupons = list(coupons)"]]
decoy:
  cart.py: [["// 100\n", "// 100\n        self.coupons.clear()\n"]]
