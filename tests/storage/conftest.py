import pytest
from support.store_contract import ServerBench


@pytest.fixture
def bench(request, tmp_path):
    """A store on the server that the test's xdist group names. A group runs in one worker, which starts it once."""
    (name,) = request.node.get_closest_marker("xdist_group").args
    with ServerBench.on(request.getfixturevalue(name), tmp_path) as made:
        yield made
