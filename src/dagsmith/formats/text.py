"""Users' text, made safe to show."""


def printable(text: str) -> str:
    """`text`, with its control and other invisible characters spelt out as escapes."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
