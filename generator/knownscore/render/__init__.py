"""Laying out a `Document` as HTML, PDF or text. Nothing here knows what a document is about."""
