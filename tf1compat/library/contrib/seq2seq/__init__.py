"""contrib.seq2seq, and the unrolled models of contrib.legacy_seq2seq."""
