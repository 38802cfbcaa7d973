"""How long the event loop is ever held, with everything at its stated limit."""
