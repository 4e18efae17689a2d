"""What the lessons share. Import the module you need: `from lessons_lib import model`."""

import gc
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# Where data/, notebooks/ and the rest are: inside the package in a wheel, and beside it in a clone.
ROOT = _PACKAGE if (_PACKAGE / "data").is_dir() else _PACKAGE.parent


def set_up() -> None:
    """Prepare a notebook: the course's figure style, and one thread for matrix products."""
    from threadpoolctl import threadpool_limits

    from lessons_lib import plots

    plots.use_style()
    # When a class shares a server, each kernel's threads would queue behind everyone else's.
    threadpool_limits(1, user_api="blas")
    # The imports made a great many objects. Searching them for garbage would stall a slider.
    gc.freeze()
