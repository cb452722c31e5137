"""How good a method is: folds, held-out trials, measures and IB3."""
