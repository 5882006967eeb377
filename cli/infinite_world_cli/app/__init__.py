"""This package is the web app.

The screens are plain HTML, CSS and JavaScript in `static/`. Each calls the routes of one module, which call the
public API.
"""
