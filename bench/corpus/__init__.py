"""The parts of gen_corpus.py. All draw on one random stream, so the order of draws fixes the bytes."""
