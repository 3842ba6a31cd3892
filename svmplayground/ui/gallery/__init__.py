"""The gallery of lessons, samples and recent work. It is imported only when it is first opened."""
