"""The work behind each library call: files, store, search and methods put together.

Each module loads on first use, as `operations.training`, so that a listing pays for none.
"""

from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import class_edits as class_edits
    from . import classifying as classifying
    from . import compacting as compacting
    from . import evaluating as evaluating
    from . import explaining as explaining
    from . import exporting as exporting
    from . import fetching as fetching
    from . import history as history
    from . import importing as importing
    from . import interchange as interchange
    from . import lessons as lessons
    from . import reviewing as reviewing
    from . import searching as searching
    from . import sharding as sharding
    from . import submitting as submitting
    from . import training as training
else:

    def __getattr__(name: str) -> ModuleType:
        if not find_spec(f"{__name__}.{name}"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(f"{__name__}.{name}")
