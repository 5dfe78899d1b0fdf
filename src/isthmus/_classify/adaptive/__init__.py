"""The methods `auto` and `fast`. docs/method.md explains them; fitting.py is the outline."""
