"""Commands that every campaign has, whichever rulebooks it plays."""
