import zipfile
from pathlib import Path

import pytest

from infinite_world import InfiniteWorldError
from infinite_world_cli.app import scoring_tab


def test_uploads_have_limits(monkeypatch, tmp_path):
    monkeypatch.setattr(scoring_tab, "MOST_UNPACKED_MB", 1)
    with zipfile.ZipFile("a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.png", bytes(2**21))
    with pytest.raises(InfiniteWorldError, match="limit of 1 MB"):
        scoring_tab.score_uploads([Path("a.zip")], None, tmp_path)
