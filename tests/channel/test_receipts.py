from hypothesis import given
from hypothesis import strategies as st

from symfleet.corpus.receipts import FILE_NAME, Receipts

COPY = "id:000007,src:000002+000001,time:9,op:splice,+cov"
CHILD = "id:000008,src:000002,time:10,op:havoc"
TEXT = f"1\t{COPY}\tsymcc01\t000031\nnoise\n1\t{CHILD}\t\t000007\n".encode()


@given(st.lists(st.integers(0, len(TEXT)), max_size=5))
def test_receipts_read_the_same_wherever_the_writer_was(tmp_path_factory, cuts):
    fuzzer = tmp_path_factory.mktemp("fuzzer")
    receipts = Receipts(fuzzer)
    for cut in (*sorted(cuts), len(TEXT)):
        (fuzzer / FILE_NAME).write_bytes(TEXT[:cut])
        receipts.refresh()
        assert receipts.true_name(COPY) in (COPY, "id:000007,sync:symcc01,src:000031")
    assert receipts.true_name(f"id:000001,orig:{COPY}") == "id:000001,orig:id:000007,sync:symcc01,src:000031"
    assert receipts.true_name(CHILD) == "id:000008,src:000007,time:10,op:havoc"
    assert receipts.true_name("id:000000,orig:seed") == "id:000000,orig:seed"
