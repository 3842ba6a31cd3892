"""The numbers behind the maths views."""
