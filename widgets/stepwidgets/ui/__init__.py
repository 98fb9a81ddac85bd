"""The Lesson widget: controls, figures and player. It knows no physics."""
