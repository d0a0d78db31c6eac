"""The script that spar starts for an agent which was given to it as an object."""

import os
import pickle
import sys

if __name__ == "__main__":
    # The package may be a checkout's, which Python would not find by itself.
    sys.path[0] = os.path.dirname(sys.path[0])
    from spar import _agent

    answers = _agent.claim_output()
    with open(sys.argv[1], "rb") as file:
        # Once a module has been edited during a run, its first version is found under this folder.
        mirror = os.environ.get("SPAR_MIRROR", "")
        sys.path[:] = [mirror + place for place in pickle.load(file)]
        source = pickle.load(file)
    _agent.converse(source, sys.stdin, answers)
