import pytest

import isthmus
from isthmus._classify import methods
from isthmus._jobs import large_targets


@pytest.mark.parametrize(("size", "drawn"), [(30, 0), (60, 40)])
def test_only_a_large_target_is_drawn_from_again(build_encoder, tmp_path, monkeypatch, size, drawn):
    found = []
    monkeypatch.setitem(methods.TABLE, "auto", methods.TABLE["auto"]._replace(target=20))
    monkeypatch.setattr(large_targets, "LARGE", 40)
    monkeypatch.setattr(large_targets, "tutored", lambda model, more: found.extend(more()) or model)
    lines = (f"{i},the team and the bank are not there {i}\n" for i in range(size))
    (target := tmp_path / "target.csv").write_text("id,text\n" + "".join(lines))
    examples = [("the team won", "sport"), ("the bank fell", "money")]
    assert len(isthmus.classify(examples, target, encoder=build_encoder())) == size
    assert len(set(found)) == drawn
