"""What the stages hand on: an article, its answers and results, and the finished page."""
