"""Not read yet."""


def recognises(opening: str) -> bool:
    return False
