"""Noticing that a reply has fallen into a loop, and would repeat itself until the context is full."""

_LEAST_SPAN = 800
_LEAST_REPEATS = 5
_LONGEST_PERIOD = 512
_EVERY = 32


def is_looping(tokens: list[int], start: int = 0) -> bool:
    """Whether the tokens from ``start`` end in a long stretch of exact repeats. It looks only now and then."""
    length = len(tokens) - start
    if length < _LEAST_SPAN or length % _EVERY:
        return False
    for period in range(1, min(_LONGEST_PERIOD, length // _LEAST_REPEATS) + 1):
        span = max(_LEAST_SPAN, _LEAST_REPEATS * period)
        if tokens[-1] == tokens[-1 - period] and tokens[period - span :] == tokens[-span:-period]:
            return True
    return False
