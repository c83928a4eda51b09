import pytest
from support import run

from moriarty import Tablebase


@pytest.fixture(scope="session", autouse=True)
def usual_folder(tmp_path_factory):
    """Keeps the tests away from the user's own tables."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("MORIARTY_TABLES", str(tmp_path_factory.mktemp("usual") / "tables"))
        yield


@pytest.fixture(scope="session")
def six():
    return Tablebase("six")


@pytest.fixture(scope="session")
def endgames(tmp_path_factory):
    """A folder with the tables of nine men's Morris for up to four men a side."""
    folder = tmp_path_factory.mktemp("endgames")
    solved = run("solve", "nine", "--max-men", "4", "--tables", str(folder))
    assert solved.returncode == 0, solved.stderr
    return folder
