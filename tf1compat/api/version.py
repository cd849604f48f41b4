"""What programs learn when they ask which TensorFlow this is."""

VERSION = "1.15.5"
GIT_VERSION = "v1.15.5-tf1compat"
GRAPH_DEF_VERSION = 134
newaxis = None
