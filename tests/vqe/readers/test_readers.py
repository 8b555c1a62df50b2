import numpy as np
from PIL import Image
from skimage import data

from vqe.readers import picture_reader, text_reader
from vqe.readers.t5_graph import bucket
from vqe.readers.writing import write


def test_the_text_reader_answers_from_its_passage():
    reading = text_reader().read("Ana fed the goats. Later Ben baked a rhubarb pie.", "Who baked?")
    assert reading.answers[0][0] == "Ben"
    assert text_reader().chance_of_opening(reading, "ben") > text_reader().chance_of_opening(reading, "Ana") + 2


def test_the_picture_reader_sees_a_colour_and_takes_its_own_marks_for_mere_words():
    reader = picture_reader()
    look = reader.look(Image.fromarray(data.astronaut()), "<image>What color is her suit? Give a very brief answer.")
    assert reader.answer(look)[0] == "Orange"
    assert reader.weigh(look, ["dark blue", "orange", "white"]).argmax() == 1


def test_distances_share_buckets_as_they_grow():
    assert bucket(np.array([0, 7, 8, 11, 12, 16, 32, 64, 127, 5000]), 16).tolist() == [
        0,
        7,
        8,
        8,
        9,
        10,
        12,
        14,
        15,
        15,
    ]


def test_each_branch_keeps_its_own_memories_and_the_likeliest_whole_answer_leads():
    def step(tokens, memories):
        # Token 1 is followed by an unsure 3, and everything else by a sure end.
        said = np.hstack([memories[0], tokens[:, None]])
        assert said.tolist() in ([[1], [2]], [[1, 3]])
        return np.log([[0.3, 0.1, 0.2, 0.4] if token == 1 else [0.97, 0.01, 0.01, 0.01] for token in tokens]), said

    answers = write(step, np.log([0.01, 0.6, 0.38, 0.01]), [np.empty((1, 0), int)], ends=[0], branches=3)
    assert [tokens for tokens, _ in answers] == [[2], [1, 3]]
