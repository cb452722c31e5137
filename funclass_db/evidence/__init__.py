"""What is known of a query, one source a file."""
