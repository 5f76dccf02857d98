"""Export the OpenArm V2 as STEP."""

import sys
from pathlib import Path

from cad.shared.export import main

from .assembly import openarm_v2

sys.exit(main(openarm_v2, Path(__file__).with_name("openarm_v2.step")))
