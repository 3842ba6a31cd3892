"""Lessons: data files of steps, each of which sets a scene and says when it is done. Nothing in them runs."""
