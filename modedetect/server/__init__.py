"""The web server: access checks, sessions, and the routes that the page scripts call."""
