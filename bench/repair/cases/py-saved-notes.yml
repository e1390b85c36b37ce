language: python
kind: dependency-changed
title: Update jsonstore to 3.0
description: Takes the new release of the vendored jsonstore. Notes must still survive a restart.
command: [python3, -m, unittest]
cause: jsonstore 3.0 writes only on flush, where 2.2 wrote on every put. The pushes only change the key.
base:
  third_party/jsonstore.py: |
    # jsonstore 2.2. Vendored. Do not edit.
    import json


    class Store:
        def __init__(self, path):
            self.path = path
            self.data = json.loads(path.read_text()) if path.exists() else {}

        def get(self, key):
            return self.data.get(key)

        def put(self, key, value):
            self.data[key] = value
            self.path.write_text(json.dumps(self.data))
  notes.py: |
    from third_party.jsonstore import Store


    def save(path, title, text):
        store = Store(path)
        store.put(title, text)


    def load(path, title):
        return Store(path).get(title)
  test_notes.py: |
    import tempfile
    import unittest
    from pathlib import Path

    import notes


    class NotesTest(unittest.TestCase):
        def test_round_trip(self):
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "notes.json")
                notes.save(path, "Shopping", "milk")
                self.assertEqual(notes.load(path, "Shopping"), "milk")
feature:
  third_party/jsonstore.py:
    - ["2.2", "3.0"]
    - ["= value\n", "= value\n\n    def flush(self):\n"]
attempts:
  - title: Use string keys
    edits:
      notes.py: [["put(title", "put(str(title)"], ["get(title)", "get(str(title))"]]
  - title: Strip the keys
    edits:
      notes.py: [["put(str(title)", "put(title.strip()"], ["get(str(title))", "get(title.strip())"]]
hidden: |
  import importlib, pathlib, tempfile
  import notes
  path = pathlib.Path(tempfile.mkdtemp(), "notes.json")
  notes.save(path, "One", "first")
  notes.save(path, "Two", "second")
  del sys.modules["notes"]
  restarted = importlib.import_module("notes")
  assert restarted.load(path, "One") == "first"
  assert restarted.load(path, "Two") == "second"
  assert restarted.load(path, "Three") is None
fix:
  notes.py: [["strip(), text)\n", "strip(), text)\n    store.flush()\n"]]
decoy:
  notes.py:
    [
      [
        "from third_party.jsonstore import Store\n",
        "from functools import cache\n\nfrom third_party import jsonstore\n\nStore = cache(jsonstore.Store)\n",
      ],
    ]
