"""The report to hand over: one web page that needs no other file. `page.py` makes it."""

REPORT = ".html"
