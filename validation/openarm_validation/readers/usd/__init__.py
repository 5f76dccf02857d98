"""USD into a `Model`. The modules below this one import usd-core, which is an extra."""

from importlib.util import find_spec

ENDINGS = (".usd", ".usda", ".usdc", ".usdz")
NEEDS_USD = "usd-core is not installed (pip install 'openarm-models[usd]')"


def usd_installed() -> bool:
    return find_spec("pxr") is not None


def load_usd_for_forks() -> None:
    """Load usd-core now, and keep it from starting threads, whose locks a forked child could find held."""
    if usd_installed():
        from pxr import Usd, UsdGeom, Work  # noqa: F401

        Work.SetConcurrencyLimit(1)
        Usd.SchemaRegistry()
