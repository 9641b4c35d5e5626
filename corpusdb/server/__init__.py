"""The workbench: a JSON API over `Corpus`, and the page that uses it."""
