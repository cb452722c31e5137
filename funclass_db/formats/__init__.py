"""Files to records and back, one format a module. Nothing here knows the database."""
