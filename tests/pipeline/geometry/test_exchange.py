"""The index of a file's records, which is made block by block."""

from pathlib import Path

import pytest

from openarm_pipeline import InputError
from openarm_pipeline.geometry.step import exchange


def indexed(records):
    text = f"ISO-10303-21;HEADER;FILE_NAME('DATA;');ENDSEC;\nDATA;\n{records}\nENDSEC;END-ISO-10303-21;"
    return exchange.Exchange(Path("x.step"), text.encode())


@pytest.mark.parametrize("size", [1, 20, 1000])
def test_blocks_of_any_size_give_the_same_index_and_faults(size, monkeypatch):
    monkeypatch.setattr(exchange, "_BLOCK_BYTES", size)
    monkeypatch.setattr(exchange, "_RUN", size)
    step = indexed("#1=A('a;b',#4); #2=(A(#1)B(#9));ENDSEC;DATA;/* #7=A(); */#4=a('ENDSEC;',#0);")
    assert (step.all("A"), step.all("B"), step.missing) == ([1, 2, 4], [2], [9])
    assert [step.text(step.values(number)[0]) for number in (1, 4)] == ["a;b", "ENDSEC;"]
    with pytest.raises(InputError, match="#1 is defined twice"):
        indexed("#1=A(1.);#2=A(2.);#3=A(3.);#1=A(4.);")
    with pytest.raises(InputError, match="#3 is followed by text"):
        indexed("#1=A(1.);#2=A(2.);#3=A(3.);stray;#4=A(4.);")
