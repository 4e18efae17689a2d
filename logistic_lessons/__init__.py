"""The `logistic-lessons` command: a learner's own folder, its updates and its front page."""
