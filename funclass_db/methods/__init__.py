"""Evidence to class scores, one method a file or folder."""
