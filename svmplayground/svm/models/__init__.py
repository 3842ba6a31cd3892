"""A trained model and its settings. Importing the settings loads no numpy."""
