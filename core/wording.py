"""Counts in words."""


def counted(number: int, one: str, many: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "account"), counted(1200, "person", "people")
    ('1 account', '1,200 people')
    """
    return f"{number:,} {one if number == 1 else many or one + 's'}"
