"""The index of a file's records, which is made block by block."""

from pathlib import Path

import pytest

from openarm_pipeline import InputError
from openarm_pipeline.geometry.step import exchange, index


def indexed(records):
    text = f"ISO-10303-21;HEADER;FILE_NAME('DATA;');ENDSEC;\nDATA;\n{records}\nENDSEC;END-ISO-10303-21;"
    return exchange.Exchange(Path("x.step"), text.encode())


@pytest.mark.parametrize("size", [1, 20, 1000])
def test_blocks_of_any_size_give_the_same_index_and_faults(size, monkeypatch):
    monkeypatch.setattr(index, "_BLOCK_BYTES", size)
    monkeypatch.setattr(exchange, "_RUN", size)
    step = indexed("#1=A('a;b',#4); #2=(A(#1)B(#9));ENDSEC;DATA;/* #7=A(); */#4=a('ENDSEC;',#0);")
    assert (step.all("A"), step.all("B"), step.missing) == ([1, 2, 4], [2], {9})
    assert [step.text(step.values(number)[0]) for number in (1, 4)] == ["a;b", "ENDSEC;"]
    with pytest.raises(InputError, match="#1 is defined twice"):
        indexed("#1=A(1.);#2=A(2.);#3=A(3.);#1=A(4.);")
    with pytest.raises(InputError, match="#3 is followed by text"):
        indexed("#1=A(1.);#2=A(2.);#3=A(3.);stray;#4=A(4.);")


def test_an_extract_has_what_its_solid_needs_numbered_in_the_order_found():
    step = indexed("#70=C(#5,5%);#900=S('name',(#0012,#70,#12));#3=UNUSED(#8);#12=B(#900);#5=D();#4=CONTEXT(#5);")
    records = step.renumbered([900, 4], 2).splitlines()
    assert records == [b"#2=S('',(#4,#5,#4));", b"#3=CONTEXT(#6);", b"#4=B(#2);", b"#5=C(#6,5%);", b"#6=D();"]
    with pytest.raises(InputError, match="#8 is referred to, but missing"):
        step.renumbered([3], 1)
    with pytest.raises(InputError, match="is referred to, but missing"):
        step.record(10**30)
