"""Films, as GIF: of a sweep of one setting, of the stepper, of the lift, or of a lesson's step."""
