"""Containers: compressed text, tables, workbooks, JSON and XML."""
