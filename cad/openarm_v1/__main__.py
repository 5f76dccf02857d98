"""Export the OpenArm V1 as STEP."""

import sys
from pathlib import Path

from cad.shared.export import main

from .assembly import openarm_v1

sys.exit(main(openarm_v1, Path(__file__).with_name("openarm_v1.step")))
