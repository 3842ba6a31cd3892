"""The points lifted into three dimensions, and the plane that cuts them."""
