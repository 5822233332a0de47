"""Counts and networks in words."""

_NETWORK_NAMES = {"twitter": "X (Twitter)", "linkedin": "LinkedIn", "": "Network not given"}


def network_name(network: str) -> str:
    return _NETWORK_NAMES.get(network, network.title())


def counted(number: int, one: str, many: str = "") -> str:
    """A number with its noun.

    >>> counted(1, "account"), counted(1200, "person", "people")
    ('1 account', '1,200 people')
    """
    return f"{number:,} {one if number == 1 else many or one + 's'}"
