"""The one way from a table to an answer. The window, the commands and `fit` build a recipe and show a study.

table or scene ─┐
                ├─▶ prepare ─▶ tuned ─▶ trained ─▶ assessed ─▶ Study
        Recipe ─┘
"""
