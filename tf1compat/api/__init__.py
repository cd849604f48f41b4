"""The `tensorflow` module tree. It holds names only: names/*.toml say what each one stands for."""
