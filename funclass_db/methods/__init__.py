"""Evidence to class scores, one method a module."""
