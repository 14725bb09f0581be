"""The Jinja templates, installed as `knownscore.templates`."""
