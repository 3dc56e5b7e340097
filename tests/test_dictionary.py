import pytest
from hypothesis import given
from hypothesis import strategies as st

from symfleet.dictionary import MAX_TOKEN_BYTES, read_dictionary
from symfleet.errors import SymfleetError

TOKENS = st.lists(st.binary(min_size=1, max_size=MAX_TOKEN_BYTES), unique=True, max_size=5)


def escaped(token):
    return "".join(chr(byte) if chr(byte) in " #=@abc'" else f"\\x{byte:02x}" for byte in token)


@given(
    TOKENS, st.sampled_from(["utf-8", "utf-8-sig"]), st.sampled_from(["\n", "\r\n", "\r", " \n\n# note\n"])
)
def test_tokens_read_the_same_however_the_file_was_saved(tmp_path_factory, tokens, encoding, line_end):
    file = tmp_path_factory.getbasetemp() / "dictionary"
    file.write_bytes(line_end.join(f'name = "{escaped(token)}"' for token in tokens).encode(encoding))
    assert read_dictionary(file) == tokens


@pytest.mark.parametrize("text", [b'"a"\nword', b'"a"\n"\\q"', b'"a"\n' + '"b"'.encode("utf-16")])
def test_a_bad_line_is_named(tmp_path, text):
    (tmp_path / "dictionary").write_bytes(text)
    with pytest.raises(SymfleetError, match='line 2: write name="value" in UTF-8'):
        read_dictionary(tmp_path / "dictionary")
