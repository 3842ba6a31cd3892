"""Graded homework: each student's variant, the page that holds no answer, and marking what is handed in."""
