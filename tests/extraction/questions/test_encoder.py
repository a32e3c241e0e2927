import numpy as np
import pytest

from extraction.document import Span
from extraction.questions.encoder import FILES, Encoder, EncoderMissing, encoder_folder, load_encoder
from extraction.questions.passages import Passage
from extraction.questions.vectors import read_vectors, vectors_of

TEXTS = ["Supervised a team of five", "Leitete ein Team von fünf Personen", "Baked bread", "経理 " * 200]


def test_meaning_counts_and_neither_language_nor_company_does():
    together = load_encoder().encode(TEXTS)
    fresh = Encoder(encoder_folder())
    alone = np.concatenate([fresh.encode([text]) for text in TEXTS])

    assert together[0] @ together[1] > 0.8 > 0.2 > together[0] @ together[2]
    assert np.abs(together - alone).max() < 1e-4


def test_stored_vectors_keep_their_directions():
    stored = read_vectors(vectors_of([Passage(Span(0, 1), text) for text in TEXTS], load_encoder()))

    assert (stored.passages * load_encoder().encode(TEXTS)).sum(axis=1).min() > 0.98
    assert stored.words[stored.rows["bread"]] @ load_encoder().encode(["bread"])[0] > 0.98


def test_a_resume_with_no_passages_has_no_vectors():
    assert len(read_vectors(vectors_of([], load_encoder())).passages) == 0


def test_a_named_folder_is_used_and_a_bad_one_is_explained(tmp_path):
    with pytest.raises(EncoderMissing, match=r"has no config\.json.*words and aliases alone"):
        load_encoder(tmp_path)

    for name in FILES[:-1]:
        (tmp_path / name).symlink_to(encoder_folder() / name)
    (tmp_path / FILES[-1]).write_bytes(b"cut short")
    with pytest.raises(EncoderMissing, match="cannot be loaded"):
        load_encoder(tmp_path)

    (tmp_path / FILES[-1]).unlink()
    (tmp_path / FILES[-1]).symlink_to(encoder_folder() / FILES[-1])
    assert load_encoder(tmp_path).encode(TEXTS[:1]).shape == (1, 384)
