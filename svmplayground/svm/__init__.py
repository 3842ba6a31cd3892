"""The maths: arrays in, values out."""
