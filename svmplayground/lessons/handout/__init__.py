"""A lesson as one web page. `ui/handout/` takes its pictures."""
