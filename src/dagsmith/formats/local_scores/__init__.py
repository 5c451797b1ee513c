"""The local-score file formats, and the scanning that they share."""
