import pytest

from tests.engine.formats import families


@pytest.fixture(params=families.TEMPLATES)
def every(request):
    """Each real template."""
    return families.family(request.param)


@pytest.fixture(params=families.ONE_OF_EACH)
def each(request):
    """One template for each way of writing calls."""
    return families.family(request.param)
