"""The studio's API, one module for each page. A request carries its whole game."""
