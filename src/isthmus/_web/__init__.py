"""The labelling app and the prediction service."""
