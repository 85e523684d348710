"""Scoring predictions against labels: folds, confusion matrices, intervals and agreement between raters."""
