"""`python -m cluster`: the package's `endlab.cluster`, from a checkout in which the package is not built."""

from pathlib import Path

__path__ = [str(Path(__file__).parent.parent / "python" / "endlab" / "cluster")]
