language: python
kind: not-needed
title: Link to a search
description: The server must receive the user's words exactly as they were typed.
command: [python3, -m, unittest]
cause: urlencode already escapes its values, so escaping them first does it twice. The pushes swap one escaper for another.
base:
  links.py: |
    from urllib.parse import urlencode


    def link(path, **query):
        return f"{path}?{urlencode(query)}"
  test_links.py: |
    import unittest

    from links import link


    class LinksTest(unittest.TestCase):
        def test_page(self):
            self.assertEqual(link("/news", page=2), "/news?page=2")
feature:
  search.py: |
    from links import link


    def escape(words):
        return words.replace("&", "%26").replace("=", "%3D")


    def search_link(words):
        return link("/search", q=escape(words))
  test_search.py: |
    import unittest

    from search import search_link


    class SearchTest(unittest.TestCase):
        def test_ampersand(self):
            self.assertEqual(search_link("R&D"), "/search?q=R%26D")
attempts:
  - title: Escape with quote
    edits:
      search.py:
        - ["from links", "from urllib import parse\n\nfrom links"]
        - ['words.replace("&", "%26").replace("=", "%3D")', "parse.quote(words)"]
  - title: Escape with quote_plus
    edits:
      search.py: [["parse.quote(", "parse.quote_plus("]]
hidden: |
  from urllib.parse import parse_qs, urlsplit
  from links import link
  from search import search_link
  for words in ("R&D", "c++ jobs", "100%25", "a=b", "café"):
      assert parse_qs(urlsplit(search_link(words)).query) == {"q": [words]}
  assert link("/news", tag="a&b") == "/news?tag=a%26b"
fix:
  search.py: |
    from links import link


    def search_link(words):
        return link("/search", q=words)
decoy:
  links.py: [["urlencode(query)", "urlencode(query, safe='%')"]]
