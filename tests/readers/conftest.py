import io
import zipfile

import pytest

from core.readers import Choices, File, assemble, find


@pytest.fixture
def read():
    """Read one file's content, or several by name, as the People page does."""

    def reader(content, name="list.csv", columns=None, onto=None, owners=None, **more):
        files = content if isinstance(content, dict) else {name: content}
        given = [File.of(name, data if isinstance(data, bytes) else data.encode()) for name, data in files.items()]
        return assemble(find(given), Choices(columns or {}, **more), onto, owners)

    return reader


@pytest.fixture
def zipped():
    def zipper(members):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for name, content in members.items():
                archive.writestr(name, content)
        return file.getvalue()

    return zipper
