"""The scores that the status line, the banner and the Scores view share."""
