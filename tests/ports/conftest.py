"""These checks use the end-to-end tests' harness."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "e2e"))
os.environ["SPAR_REPLAY_SECONDS"] = "0"
