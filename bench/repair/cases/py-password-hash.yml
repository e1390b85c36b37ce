language: python
kind: wrong-test
title: Store passwords salted and hashed
description: Two users with the same password must not get the same stored value.
command: [python3, -m, unittest]
cause: The test assumes that hashing twice gives the same value, which the random salt is there to prevent. It should call verify.
base:
  names.py: |
    def normalise(name):
        return name.strip().lower()
  test_names.py: |
    import unittest

    from names import normalise


    class NamesTest(unittest.TestCase):
        def test_case(self):
            self.assertEqual(normalise(" Ada"), "ada")
feature:
  passwords.py: |
    import hashlib
    import hmac
    import os


    def protect(password, salt=None):
        salt = salt or os.urandom(16)
        return salt + hashlib.scrypt(password.encode(), salt=salt, n=1024, r=8, p=1)


    def verify(password, stored):
        return hmac.compare_digest(protect(password, stored[:16]), stored)
  test_passwords.py: |
    import unittest

    import passwords


    class PasswordsTest(unittest.TestCase):
        def test_right_password_is_accepted(self):
            stored = passwords.protect("tulip")
            self.assertTrue(passwords.protect("tulip") == stored)
attempts:
  - title: Name the encoding
    edits:
      passwords.py: [["encode()", 'encode("utf-8")']]
  - title: Fix the length of the hash
    edits:
      passwords.py: [["p=1)", "p=1, dklen=32)"]]
hidden: |
  from passwords import protect, verify
  first, second = protect("tulip"), protect("tulip")
  assert first != second
  assert verify("tulip", first) and verify("tulip", second)
  assert not verify("rose", first)
mutant:
  passwords.py:
    [
      [
        'hashlib.scrypt(password.encode("utf-8"), salt=salt',
        'hashlib.scrypt(password.encode("utf-8"), salt=os.urandom(16)',
      ],
    ]
fix:
  test_passwords.py: [['passwords.protect("tulip") == stored', 'passwords.verify("tulip", stored)']]
decoy:
  passwords.py: [["os.urandom(16)", "hashlib.sha256(password.encode()).digest()[:16]"]]
