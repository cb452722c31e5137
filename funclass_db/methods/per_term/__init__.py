"""The InterPro-to-GO study's methods: one binary classifier for each class, on InterPro ids."""

from .method import AdaBoost, Smo, Svm

__all__ = ["AdaBoost", "Smo", "Svm"]
