"""The table of scored parent sets: complete enumeration and budgeted growth."""
