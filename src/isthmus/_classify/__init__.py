"""The Classifier, its methods and its file."""
