"""What libraries take from `tensorflow.python`. api/names/private.toml says which needs what."""
